"""What their own tools can say of the compose file and the unit, without starting either."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DEPLOY = Path(__file__).parents[2] / "deploy"


def run(*command, **environment):
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_compose_insists_on_a_password_and_publishes_only_the_site_on_loopback():
    compose = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    if not shutil.which(compose[0]) or run(*compose, "version").returncode:
        pytest.skip("needs docker compose")
    config = (*compose, "-f", DEPLOY / "compose.yaml", "config", "--format", "json")
    assert "POSTGRES_PASSWORD" in run(*config, POSTGRES_PASSWORD="").stderr
    services = json.loads(run(*config, POSTGRES_PASSWORD="p@ss/word").stdout)["services"]
    published = [(name, port["host_ip"]) for name in services for port in services[name].get("ports", [])]
    assert published == [("site", "127.0.0.1")]


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_systemd_finds_no_fault_in_the_unit(tmp_path):
    unit = tmp_path / "agentsite.service"
    unit.write_text((DEPLOY / unit.name).read_text().replace("/opt/agentsite/bin/agentsite", sys.executable))
    done = run("systemd-analyze", "verify", unit)
    assert done.returncode == 0
    assert unit.name not in done.stderr
