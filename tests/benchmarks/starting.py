"""How soon the server is ready and how large it is, beside what `django-admin startproject` makes."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from tests.benchmarks.figures import Figure
from tests.benchmarks.load import short_turns
from tests.benchmarks.meter import resident_bytes
from tests.benchmarks.servers import Running, free_port, paced_model, populate, python, status_of
from tests.support.server import Site

ROUNDS = 5
READY_RATIO = 2
MEGABYTES = 150


def start(options):
    """Ready means that the sign-in page has been served. A first round, not counted, compiles the code."""
    with paced_model() as model, tempfile.TemporaryDirectory() as folder:
        with Site(folder, model) as site:
            threads, headers = populate(site, 1)
            site.stop()
        subprocess.run([sys.executable, "-m", "django", "startproject", "empty", folder], check=True)
        rounds = [
            (*_empty_site(options.python, folder), *_product(options.python, site, threads, headers))
            for _ in range(1 + ROUNDS)
        ]
    bare_ready, bare_size, ready, first_token, size = map(median, zip(*rounds[1:], strict=True))
    yield Figure(
        "start to the first page", 1000 * ready, "ms", 1000 * bare_ready, 1000 * READY_RATIO * bare_ready
    )
    yield Figure("start to the first token of a prompt sent at once", 1000 * first_token, "ms")
    yield Figure("memory after a turn with a hosted model", size / 1e6, "MB", bare_size / 1e6, MEGABYTES)


def _empty_site(interpreter, folder):
    port, environment = free_port(), _compiling(os.environ | {"DJANGO_SETTINGS_MODULE": "empty.settings"})
    daphne = ("-m", "daphne", "--verbosity=0", f"--port={port}", "empty.asgi:application")
    began = time.monotonic()
    with python(*daphne, interpreter=interpreter, cwd=folder, env=environment) as process:
        _await_page(process, port, "/admin/login/")
        return time.monotonic() - began, resident_bytes(process.pid)


def _product(interpreter, site, threads, headers):
    serve = ("-m", "agentsite", "serve", f"--port={site.port}")
    began = time.monotonic()
    with python(
        *serve,
        interpreter=interpreter,
        cwd=site.folder,
        env=_compiling(site.environment),
        stdout=subprocess.DEVNULL,
    ) as process:
        _await_page(process, site.port, "/accounts/login/")
        ready = time.monotonic() - began
        [(_asked_at, token_at)] = asyncio.run(
            short_turns(Running(site.port, process.pid, threads, headers), 1)
        )
        return ready, token_at - began, resident_bytes(process.pid)


def _compiling(environment):
    return {name: value for name, value in environment.items() if name != "PYTHONDONTWRITEBYTECODE"}


def _await_page(process, port, path):
    while (status := status_of(port, path)) is None:
        assert process.poll() is None, "the server ended"
        time.sleep(0.01)
    assert status == 200, f"{path} answered with {status}"
