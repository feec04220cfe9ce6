"""Django has one user model a process, so the tests in `walks/` run in a child for each kind of host."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

WALKS = Path(__file__).parent / "walks"


@pytest.mark.database
@pytest.mark.parametrize("users", ["plain", "staffed"])
def test_threads_works_in_a_project_with_its_own_user_model(users):
    env = {**os.environ, "HOST_USERS": users, "DJANGO_SETTINGS_MODULE": "tests.host.settings"}
    env["HOST_DATABASE_URL"] = os.environ.get("TEST_POSTGRES_URL", "")
    options = ["-q", "--tb=short", "-p", "no:cacheprovider", "-o", "python_files=walk_*.py"]
    command = [sys.executable, "-m", "pytest", *options, "--confcutdir", WALKS, WALKS]
    child = subprocess.run(command, env=env, capture_output=True, text=True)
    assert child.returncode == 0, child.stdout + child.stderr
