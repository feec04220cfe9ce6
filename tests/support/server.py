"""A real `agentsite serve` in a process of its own."""

import atexit
import contextlib
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from django.contrib.auth.hashers import PBKDF2PasswordHasher

from agentsite.settings.environment import VARIABLES
from tests.support.client import Client, fetch, wait_for
from tests.support.model_server import CHAT_MODEL, SUMMARY_MODEL

PASSWORD = "a long enough password"


class Site:
    """Keyword arguments are environment variables; `settings` may be changed between starts.

    As a context manager it starts, and is killed at the end.
    """

    command = (sys.executable, "-m", "agentsite")

    def __init__(self, folder, model_server=None, **settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data_dir = self.folder / "data"
        self.port = _free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process = None
        self.settings = {
            "AGENTSITE_DATA_DIR": self.data_dir,
            "AGENTSITE_MODEL": f"openai:{CHAT_MODEL}",
            "AGENTSITE_SUMMARY_MODEL": f"openai:{SUMMARY_MODEL}",
            "AGENTSITE_EMBEDDING_MODEL": "openai:topics",
            "AGENTSITE_USER_LIMITS": "off",
            "AGENTSITE_CODE": "off",  # Spares each start the sandbox's self-test.
            # Without a model server, a port that nothing listens on.
            "OPENAI_BASE_URL": model_server.url if model_server else f"http://127.0.0.1:{_free_port()}/v1",
            "OPENAI_API_KEY": "test-key",
        } | settings

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()

    @property
    def environment(self):
        ours = {"DJANGO_SETTINGS_MODULE", *(variable.name for variable in VARIABLES)}
        inherited = {name: value for name, value in os.environ.items() if name not in ours}
        return inherited | {name: str(value) for name, value in self.settings.items()}

    @property
    def log(self):
        """All that the server has printed, over every start."""
        return (self.folder / "server.log").read_text()

    def start(self, *arguments):
        if self.settings["AGENTSITE_DATA_DIR"] == self.data_dir and not self.data_dir.exists():
            shutil.copytree(_prepared_folder(), self.data_dir)
        with (self.folder / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port), *arguments],
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            wait_for(lambda: self.process.poll() is not None or self.health() == 200, "the server", 90)
            assert self.process.poll() is None, f"the server ended:\n{self.log}"
        except BaseException:
            self.kill()
            raise
        return self

    def stop(self):
        """Sends SIGTERM, and returns the exit status."""
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def restart(self):
        self.stop()
        return self.start()

    def health(self):
        with contextlib.suppress(OSError):
            return self.fetch("/healthz").status

    def fetch(self, path, method="GET", body=None, headers=None):
        return fetch(self.port, path, method, body, headers)

    def run(self, *arguments):
        """Runs another `agentsite` command with the same settings."""
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)

    def create_user(self, name=None, password=PASSWORD, staff=False):
        """A new user, as a `Client` with `username`, `password` and `token`. Staff are superusers."""
        name = name or f"user-{secrets.token_hex(4)}"
        made = self.run("shell", "--no-imports", "-c", _CREATE_USER.format(name, _hashed(password), staff))
        assert made.returncode == 0, made.stderr
        return Client(self.port, name, password, made.stdout.split()[-1])


_CREATE_USER = """
from agentsite.accounts.models import Token, User
print(Token.issue(User.objects.create(username={0!r}, password={1!r}, is_staff={2}, is_superuser={2})))
"""


@cache
def _prepared_folder():
    """A data folder with the schema and the static files, which would take each new site seconds to make."""
    site = Site(tempfile.mkdtemp(prefix="agentsite-prepared-"))
    atexit.register(shutil.rmtree, site.folder, ignore_errors=True)
    steps = "from agentsite import schema; schema.bring_up_to_date(); import agentsite.asgi"
    made = site.run("shell", "--no-imports", "-c", steps)
    assert made.returncode == 0, made.stderr
    (site.data_dir / "secret_key").unlink()
    return site.data_dir


@cache
def _hashed(password):
    hasher = PBKDF2PasswordHasher()
    return hasher.encode(password, hasher.salt())


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
