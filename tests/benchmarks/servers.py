"""The processes that a scenario measures or leans on. Each is a context manager, and is new every time."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

from tests.support.client import fetch, wait_for
from tests.support.server import Site

ROOT = Path(__file__).resolve().parents[2]

CREATE_THREADS = """
from agentsite.accounts.models import Token, User
from threads.actions.threads import create_thread
user = User.objects.create(username="owner")
print(Token.issue(user), *(create_thread(user).thread_id for _ in range({count})))
"""


@dataclass(frozen=True)
class Running:
    port: int
    pid: int
    threads: list[str] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)

    @property
    def url(self):
        """As a model's base URL."""
        return f"http://127.0.0.1:{self.port}/v1"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def status_of(port, path):
    with suppress(ConnectionError):
        return fetch(port, path).status


@contextmanager
def python(*arguments, interpreter=sys.executable, **options):
    with subprocess.Popen([interpreter, *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def paced_model():
    port = free_port()
    with python("-m", "tests.benchmarks.paced_model", port, cwd=ROOT) as process:
        wait_for(lambda: status_of(port, "/"), "the model")
        yield Running(port, process.pid)


@contextmanager
def relay(model, threads):
    port, environment = free_port(), os.environ | {"OPENAI_BASE_URL": model.url}
    daphne = ("-m", "daphne", "--verbosity=0", f"--port={port}", "tests.benchmarks.relay:application")
    with python(*daphne, cwd=ROOT, env=environment) as process:
        wait_for(lambda: status_of(port, "/"), "the relay")
        yield Running(port, process.pid, [str(uuid4()) for _ in range(threads)])


@contextmanager
def product(model, threads, **settings):
    """`agentsite serve`, with one user who owns so many empty threads."""
    with tempfile.TemporaryDirectory() as folder, Site(folder, model, **settings) as site:
        yield Running(site.port, site.process.pid, *populate(site, threads))


def populate(site, count):
    """The new threads' ids, and the headers that sign their owner in."""
    made = site.run("shell", "--no-imports", "-c", CREATE_THREADS.format(count=count))
    assert made.returncode == 0, made.stderr
    token, *threads = made.stdout.split()
    return threads, {"Authorization": f"Bearer {token}"}
