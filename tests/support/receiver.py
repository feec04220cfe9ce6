"""A webhook's other end, on a loopback port."""

import asyncio
from ipaddress import ip_network

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from tests.support.scripted_model import PATIENCE_SECONDS


class Receiver:
    """Answers /204 with a 204 and so on, /slow when released, and /endless with a body that never ends."""

    def __init__(self):
        self.requests = asyncio.Queue()
        self.released = asyncio.Event()
        self.server = RawTestServer(self._answer, host="127.0.0.1")

    def url(self, path="204", host="127.0.0.1"):
        return f"http://{host}:{self.server.port}/{path}"

    async def next(self):
        """The path, the body and the headers."""
        return await asyncio.wait_for(self.requests.get(), PATIENCE_SECONDS)

    async def _answer(self, request):
        self.requests.put_nowait((request.path, await request.read(), dict(request.headers)))
        if request.path[1:].isdecimal():
            return web.Response(status=int(request.path[1:]), headers={"Location": self.url()})
        response = web.StreamResponse()
        if request.path == "/endless":
            await response.prepare(request)
            await response.write(b"x" * 1000)
        await self.released.wait()
        return response


@pytest.fixture
async def receiver(settings):
    settings.AGENTSITE_WEBHOOK_NETWORKS = [ip_network("127.0.0.1")]
    receiver = Receiver()
    async with receiver.server:
        yield receiver
        receiver.released.set()
