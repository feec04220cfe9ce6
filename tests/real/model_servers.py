"""Real model servers on loopback, running a tiny model on one thread."""

import contextlib
import os
import shutil
import socket
import subprocess
from pathlib import Path

import httpx2
import pytest

from sessions_core.model import Delta, Finish
from sessions_core.providers.local.fetch import fetch
from tests.support.client import wait_for

SOURCE = "HuggingFaceTB/SmolLM2-135M-Instruct"


def program(name, variable, package):
    if not (path := os.environ.get(variable) or shutil.which(name)):
        pytest.skip(f"Put `{name}` on PATH or name it in {variable} (conda-forge's package is {package})")
    return path


def tiny_gguf(config):
    """Made once, as the site makes its local model, and kept in pytest's cache."""
    path = config.cache.mkdir("models") / f"{Path(SOURCE).name}.gguf"
    fetch(SOURCE, path, tell=print)
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def serving(command, ready_url, log, env=None):
    def is_ready():
        assert process.poll() is None, log.read_text()
        with contextlib.suppress(httpx2.TransportError):
            return httpx2.get(ready_url, trust_env=False).is_success

    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out, env=env) as process:
        try:
            wait_for(is_ready, f"{command[0]} to start", 90)
            yield
        finally:
            process.terminate()


async def answer(model, request):
    """The pieces of its text, and how it ended."""
    chunks = [chunk async for chunk in model.stream(request)]
    assert isinstance(chunks[-1], Finish)
    return [chunk.text for chunk in chunks if isinstance(chunk, Delta) and chunk.kind == "text"], chunks[-1]
