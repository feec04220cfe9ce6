import json

import pytest

from sessions_core.acp.spec import AgentSpec
from sessions_core.tools.mcp import ServerSpec

SETTINGS = """
ALLOWED=/srv/team files/notes
PATH=/usr/local/bin:/usr/bin
CACHE_DIR=/var/cache/0123456789abcdef0123
MEMORY_FILE_PATH=memory.json
GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/account.json
TOKEN_FILE=/run/secrets/token
READ_ONLY=true
TELEMETRY=disabled
NODE_ENV=production
AWS_REGION=eu-central-1
WHERE=us-east-1
AZURE_LOCATION=westeurope
TZ=Europe/Berlin
LANG=en_US.UTF-8
ANTHROPIC_MODEL=claude-sonnet-4-5
MODEL=llama3:8b
MAX_TOKENS=100000
GIT_AUTHOR_NAME=Ada Lovelace
GCP_PROJECT_ID=billing-reports
API=https://api.example.com/v1
DB_HOST=db.example.com:5432
"""
SECRETS = """
API_KEY=production
PGPASSWORD=us-east-1
DB_PASS=/open/sesame
TOKEN_USER=letmein
accessToken=staging
PIN=123456
GH=correcthorse
UNHEARD_OF=two words
WOLFRAM_APP_ID=ABC123-XYZ
AWS=/aBcdEfgHijKlm/N7OPQRS/tUvWxyZABCDEFGHIJK
SERVICE_USER=a1b2c3d4e5f6a7b8c9d0
PROJECT=123e4567-e89b-12d3-a456-426614174000
PROXY_USER=ada:123456
DB_HOST=ada:hunter2@db
DATABASE=host=db password=hunter2
DATABASE_URL=postgres://ada:hunter2@db/shop
NOTIFY=https://example.com/T01/B02/x9Yz
SLACK_WEBHOOK=https://example.com/hook
BROKEN=https://[oops
HEADERS={"Authorization": "Bearer abc"}
"""


def scrubbers(line):
    name, _, value = line.partition("=")
    pairs = ((name, value),)
    specs = ServerSpec("s", env=pairs), ServerSpec("s", headers=pairs), AgentSpec("a", (), "/", pairs)
    return value, [spec.scrub for spec in specs]


@pytest.mark.parametrize("line", SETTINGS.strip().splitlines())
def test_a_plain_setting_is_shown(line):
    value, scrubs = scrubbers(line)
    assert {scrub(f"in {value}.") for scrub in scrubs} == {f"in {value}."}


@pytest.mark.parametrize("line", SECRETS.strip().splitlines())
def test_a_value_that_may_be_a_secret_is_hidden(line):
    value, scrubs = scrubbers(line)
    assert {scrub(f"in {value}.") for scrub in scrubs} == {"in [hidden]."}


@pytest.mark.parametrize("line", ["DB=postgres://ada:hunter%32@db/shop", "AUTH=Bearer hunter2"])
def test_the_part_of_a_value_that_opens_the_door_is_hidden_alone_too(line):
    assert {scrub("ada, hunter2, shop") for scrub in scrubbers(line)[1]} == {"ada, [hidden], shop"}


def test_a_urls_keys_are_hidden_and_its_settings_are_not():
    spec = ServerSpec("s", url="https://example.com/a-long-private-step/mcp?project=billing&k=hunter2")
    assert spec.scrub("billing hunter2 a-long-private-step") == "billing [hidden] [hidden]"
    assert ServerSpec("s", url="https://example.com/mcp?hunter2").scrub("hunter2") == "[hidden]"


@pytest.mark.parametrize("ascii_only", [True, False])
def test_a_secret_is_hidden_however_json_spells_it(ascii_only):
    value, scrubs = scrubbers('KEY=grüß "dich"')
    assert {scrub(json.dumps(value, ensure_ascii=ascii_only)) for scrub in scrubs} == {'"[hidden]"'}
