import asyncio
import inspect
import socket

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from threads.web import fetching


class Site:
    """A web site on loopback. `pages` has a response, or a function of the request, for each path."""

    def __init__(self, host):
        self.pages, self.requests = {}, []
        self.closing = asyncio.Event()
        self.server = RawTestServer(self._answer, host=host)

    def url(self, path="/", host=None):
        return f"http://{host or self.server.host}:{self.server.port}{path}"

    def serve(self, path, body="", kind="text/plain; charset=utf-8", status=200, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()} | {"content-type": kind}
        content = body if isinstance(body, bytes) else body.encode()
        self.pages[path] = lambda request: web.Response(body=content, status=status, headers=headers)
        return self.url(path)

    @property
    def paths(self):
        return [request.raw_path for request in self.requests]

    async def _answer(self, request):
        self.requests.append(request)
        answer = self.pages.get(request.path, lambda request: web.Response(status=404))(request)
        return await answer if inspect.isawaitable(answer) else answer


class StandInResolver:
    """Gives every name one loopback address, and asks no name server."""

    async def resolve(self, host, port, family):
        address = {"host": "127.0.0.1", "port": port, "family": socket.AF_INET, "proto": 0, "flags": 0}
        return [{"hostname": host, **address}]


@pytest.fixture
async def website(settings, monkeypatch):
    settings.AGENTSITE_WEB_NETWORKS = ["127.0.0.1"]
    monkeypatch.setattr(fetching, "resolver", StandInResolver())
    site = Site("127.0.0.1")
    async with site.server:
        yield site
        site.closing.set()
