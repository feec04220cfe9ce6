import socket

import pytest
from aiohttp import web

from sessions_core.providers import ModelSpec, Providers, faults
from tests.sessions_core.providers import wires
from tests.sessions_core.providers.mock import KEY, Mock


@pytest.fixture(
    params=[wires.OpenAI(), wires.Responses(), wires.Anthropic(), wires.Gemini()],
    ids=lambda wire: wire.provider,
)
def wire(request):
    return request.param


@pytest.fixture
async def mock(wire):
    mock = Mock(wire)
    runner = web.ServerRunner(web.Server(mock.handle, handler_cancellation=True), shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=512).start()
    mock.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    yield mock
    await runner.cleanup()


@pytest.fixture
async def providers(tmp_path, monkeypatch):
    monkeypatch.setattr(faults, "FIRST_PAUSE_SECONDS", 0)
    providers = Providers(tmp_path)
    yield providers
    await providers.aclose()


@pytest.fixture
def spec(mock):
    return ModelSpec(mock.wire.provider, "m", mock.url, KEY)


@pytest.fixture
def model(providers, spec):
    return providers.get(spec)


@pytest.fixture
def closed_port():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
