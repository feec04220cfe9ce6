import json

import pytest

from sessions_core.tools import Call, Source, ToolError
from threads.models import Thread
from threads.web import searching
from threads.web.hooks import web_tools
from threads.web.tools import SEARCH


async def search(query="ferry & bus"):
    return await SEARCH.run({"query": query}, Call("thread", "ann"))


async def test_searxng_may_be_private_and_its_hits_become_sources(website, settings):
    settings.AGENTSITE_WEB_NETWORKS = []
    settings.AGENTSITE_SEARXNG_URL = website.url("/sx/", "ann:pw@127.0.0.1")
    hit = {
        "url": "https://a.test/f",
        "title": "Ferry",
        "content": "06:40",
        "publishedDate": "2026-03-01T00:00:00",
    }
    hits = [hit, hit, {"url": "magnet:?x", "title": "No page"}, {"url": None}]
    website.serve("/sx/search", json.dumps({"results": hits, "unresponsive_engines": [["bing", "timeout"]]}))
    result = await search()
    assert result.sources == (Source("Ferry", "2026-03-01: 06:40", url="https://a.test/f"),)
    assert "bing (timeout)" in result.text
    assert dict(website.requests[0].query) == {"q": "ferry & bus", "format": "json"}
    assert website.requests[0].headers["authorization"] == "Basic YW5uOnB3"


async def test_brave_is_asked_with_its_key(website, settings, monkeypatch):
    settings.BRAVE_API_KEY = "key"
    hits = [{"url": "https://a.test/", "title": "Q&amp;A", "description": "It&#x27;s 06:40"}]
    monkeypatch.setattr(searching, "BRAVE_URL", website.serve("/", json.dumps({"web": {"results": hits}})))
    assert (await search()).sources == (Source("Q&A", "It's 06:40", url="https://a.test/"),)
    assert website.requests[0].headers["x-subscription-token"] == "key"
    website.serve("/", '{"type": "search"}')
    assert (await search()).text == "Nothing was found."


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"status": 403}, "add json to search.formats"),
        ({"status": 302, "location": "/elsewhere"}, "302"),
        ({"body": "<html>"}, "not the JSON"),
        ({"body": '{"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]}'}, "CAPTCHA"),
    ],
)
async def test_a_search_that_fails_says_why(website, settings, answer, cause):
    settings.AGENTSITE_SEARXNG_URL = website.url()
    website.serve("/search", **answer)
    with pytest.raises(ToolError, match=cause):
        await search()
    assert len(website.requests) == 1


def test_search_is_offered_only_with_a_service_but_always_listed_for_the_admin(settings):
    def names(thread):
        return [tool.spec.name for tool in web_tools(None, thread)]

    assert (names(Thread()), names(None)) == (["read_page"], ["read_page", "search_web"])
    settings.BRAVE_API_KEY = "key"
    assert names(Thread()) == ["read_page", "search_web"]
    settings.AGENTSITE_WEB = False
    assert names(Thread()) == names(None) == []
