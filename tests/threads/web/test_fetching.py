"""The guard and the limits, tried only on servers that these tests start on loopback."""

import gzip

import pytest
from aiohttp import web

from sessions_core.tools import ToolError
from tests.threads.web.conftest import Site
from threads.web import fetching
from threads.web.fetching import fetch_page


@pytest.mark.parametrize("host", ["127.0.0.1", "name.test", "[::ffff:127.0.0.1]"])
async def test_a_private_address_is_never_connected_to(website, settings, host):
    settings.AGENTSITE_WEB_NETWORKS = []
    with pytest.raises(ToolError, match="not public"):
        await fetch_page(website.url("/", host))
    assert website.requests == []


async def test_each_redirect_is_checked(website):
    inner = Site("127.0.0.2")
    async with inner.server:
        with pytest.raises(ToolError, match=r"redirects to http://127\.0\.0\.2.* not public"):
            await fetch_page(website.serve("/", status=302, location=inner.url()))
    assert inner.requests == []


async def test_a_redirect_is_followed_as_it_is_spelled_without_cookies_or_a_proxy(website, monkeypatch):
    proxy = Site("127.0.0.1")
    website.serve("/a", status=301, location="b?sig=%2F%7e", set_cookie="id=1")
    website.serve("/b", "Here")
    async with proxy.server:
        monkeypatch.setenv("http_proxy", proxy.url())
        reply = await fetch_page(website.url("/a", "name.test"))
    assert (reply.address, reply.body) == (website.url("/b?sig=%2F%7e", "name.test"), b"Here")
    assert website.paths == ["/a", "/b?sig=%2F%7e"]
    assert "cookie" not in website.requests[1].headers
    assert proxy.requests == []


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"status": 404}, "404 Not Found"),
        ({"status": 403}, "403 Forbidden. It may need a sign-in"),
        ({"status": 599}, "answered 599"),
        ({"status": 302, "location": "/"}, "more than 10 times"),
        ({"status": 302, "location": "mailto:ann@a.test"}, "no web address"),
        ({"body": b"x" * (2**20 + 1)}, "larger than 1 MB"),
        ({"body": gzip.compress(b"x" * 2**21), "content_encoding": "gzip"}, "larger than 1 MB"),
    ],
)
async def test_a_failure_names_its_cause(website, monkeypatch, answer, cause):
    monkeypatch.setattr(fetching, "MEGABYTES", 1)
    with pytest.raises(ToolError, match=cause):
        await fetch_page(website.serve("/", **answer))


async def test_a_body_that_never_ends_runs_out_of_time(website, monkeypatch):
    async def endless(request):
        await (response := web.StreamResponse()).prepare(request)
        await website.closing.wait()
        return response

    website.pages["/"] = endless
    monkeypatch.setattr(fetching, "SECONDS", 0.05)
    with pytest.raises(ToolError, match="No whole answer came"):
        await fetch_page(website.url())
