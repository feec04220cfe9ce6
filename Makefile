PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The checks load the settings, which must not touch a real site's data.
SCRATCH := AGENTSITE_DATA_DIR=$(VENV)/scratch DATABASE_URL= REDIS_URL=
# ARGS may choose tests that belong to only one of the two passes; pytest then exits with 5 in the other.
NONE_CHOSEN = [ $$? = 5 -a $(words $(ARGS)) != 0 ]

.PHONY: help run demo helpdesk test test-real chaos chaos-full chaos-schedules bench lint lint-python lint-page format vendor pin

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-15s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

run: $(VENV)/.run ## Install what is needed, migrate and serve; options go in ARGS="--port 9000"
	@exec $(BIN)/agentsite serve $(ARGS)

demo: $(VENV)/.run ## Serve a throwaway site that is filled with sample threads; options as for run
	@exec $(BIN)/python -m agentsite.demo $(ARGS)

helpdesk: $(VENV)/.run ## Serve the example, a Django project with a thread on each ticket; a port goes in ARGS=9000
	@$(BIN)/python examples/helpdesk/manage.py migrate --verbosity 0
	@$(BIN)/python examples/helpdesk/manage.py seed
	@exec $(BIN)/python examples/helpdesk/manage.py runserver $(ARGS)

test: $(VENV)/.dev tests/acp/node_modules ## Run the tests on SQLite, then on a throwaway PostgreSQL and Redis; needs Chromium and npm
	$(BIN)/pytest -n 3 --dist worksteal -rfEs -m "not cluster" $(ARGS) || $(NONE_CHOSEN)
	TEST_DATABASE=postgresql $(BIN)/pytest -n 2 --dist loadfile -rfEs -m "database or cluster" $(ARGS) || $(NONE_CHOSEN)

test-real: $(VENV)/.dev ## Test against real model and MCP servers, which it downloads; ARGS="-k mcp"
	$(BIN)/pytest tests/real -rfEs $(ARGS)

chaos: $(VENV)/.dev ## Kill and freeze servers under load, and count what is lost; ARGS="--kills 100 --seed 1 --cluster"
	$(BIN)/python -m tests.faults.chaos $(ARGS)

chaos-full: $(VENV)/.dev ## The same with 1,000 kills on SQLite, and then 1,000 on PostgreSQL
	$(BIN)/python -m tests.faults.chaos --kills 1000 --sites 4 $(ARGS)
	$(BIN)/python -m tests.faults.chaos --kills 1000 --sites 4 --postgresql $(ARGS)

chaos-schedules: $(VENV)/.dev ## Kill two servers while 200 schedules fall due, and count their turns; ARGS="--seed 1"
	$(BIN)/python -m tests.faults.chaos.schedules $(ARGS)

bench: $(VENV)/.dev ## Measure speed and size against their limits; ARGS="streams --streams 50", or ARGS=--help
	$(SCRATCH) $(BIN)/python -m tests.benchmarks $(ARGS)

lint: lint-python lint-page ## Run both of the following

lint-python: $(VENV)/.dev ## Check style, types, the direction of imports and the migrations
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(SCRATCH) $(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(SCRATCH) $(BIN)/agentsite makemigrations --check --dry-run

lint-page: node_modules ## Check the page's JavaScript with Biome and tsc; needs npm
	node_modules/.bin/biome check --error-on-warnings
	node_modules/.bin/tsc

format: $(VENV)/.dev node_modules ## Fix what ruff and Biome can fix
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	node_modules/.bin/biome check --write

vendor: $(VENV)/.dev ## Fetch the page's libraries again, from their npm releases
	$(BIN)/python scripts/vendor.py

PIN := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
pin: ## Write the pinned requirements from pyproject.toml; needs uv
	$(PIN) --all-extras -o requirements-dev.txt $(ARGS)
	$(PIN) -c requirements-dev.txt -o requirements.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "agentsite needs Python 3.11 or later: make run PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check -r requirements.txt -e .
	@touch $@

$(VENV)/.dev: requirements-dev.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check --quiet -r requirements-dev.txt -e .
	@touch $@ $(VENV)/.run

node_modules: package-lock.json
	npm ci --include=dev --ignore-scripts --no-audit --no-fund
	@touch $@

tests/acp/node_modules: tests/acp/package-lock.json
	cd tests/acp && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@
