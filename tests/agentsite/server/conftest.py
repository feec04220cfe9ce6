import contextlib
import os
import subprocess
import sys

import pytest

from tests.agentsite.server import flood


@contextlib.contextmanager
def flooding(patience):
    command = [sys.executable, "-m", flood.__name__, str(patience)]
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "agentsite.settings"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        try:
            yield int(process.stdout.readline())
        finally:
            process.kill()


@pytest.fixture(scope="package")
def patient():
    with flooding(patience=100) as port:
        yield port


@pytest.fixture(scope="package")
def impatient():
    with flooding(patience=0.2) as port:
        yield port
