"""Asks SearXNG or the Brave Search API, and makes sources of the hits."""

import json
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from html import unescape
from typing import Any

from django.utils.text import Truncator
from yarl import URL

from sessions_core.tools import Source, ToolError, ToolResult
from threads.conf import conf
from threads.web.addresses import canonical
from threads.web.fetching import get

RESULTS = 8
SNIPPET_CHARACTERS = 1_000
ANYWHERE = ("0.0.0.0/0", "::/0")
"""The operator named the service, so it may have a private address."""
BRAVE_URL = "https://api.search.brave.com/res/v1/web/search"
SEARXNG_ADVICE = {
    302: "Leave out words that begin with !!, and check AGENTSITE_SEARXNG_URL.",
    403: "The operator must add json to search.formats in its settings.",
    429: "Its limiter turns this site away.",
}
BRAVE_ADVICE = dict.fromkeys((401, 403), "The operator should check BRAVE_API_KEY.") | {
    422: "The query has more than 50 words, or BRAVE_API_KEY is wrong.",
    429: "The key's rate or quota is used up.",
}


async def search(query: str) -> ToolResult:
    try:
        sources, note = await (_searxng if conf.AGENTSITE_SEARXNG_URL else _brave)(query)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ToolError("The search service's answer is not the JSON that was expected.") from None
    return ToolResult(note if sources else "Nothing was found.", sources=sources)


async def _searxng(query: str) -> tuple[list[Source], str]:
    base, headers = URL(conf.AGENTSITE_SEARXNG_URL), {}
    if base.user:
        headers["authorization"] = (
            "Basic " + b64encode(f"{base.user}:{base.password or ''}".encode()).decode()
        )
    url = base.with_user(None).with_path(base.path.rstrip("/").removesuffix("/search") + "/search")
    found = await _ask("SearXNG", url.with_query(q=query, format="json"), headers, SEARXNG_ADVICE)
    sources = _sources(
        [
            (hit.get("url"), hit.get("title"), hit.get("content"), hit.get("publishedDate"))
            for hit in found["results"]
        ]
    )
    failed = ", ".join(f"{engine} ({cause})" for engine, cause in found.get("unresponsive_engines", ()))
    if failed and not sources:
        raise ToolError(f"SearXNG found nothing, and these of its engines failed: {failed}.")
    return sources, f"These engines failed, so hits may be missing: {failed}." if failed else ""


async def _brave(query: str) -> tuple[list[Source], str]:
    url = URL(BRAVE_URL).with_query(q=query, count=RESULTS, text_decorations="false")
    found = await _ask("Brave Search", url, {"x-subscription-token": conf.BRAVE_API_KEY}, BRAVE_ADVICE)
    hits = [
        (hit["url"], unescape(hit["title"]), unescape(hit.get("description") or ""), hit.get("page_age"))
        for hit in (found.get("web") or {}).get("results", ())
    ]
    return _sources(hits), ""


async def _ask(service: str, url: URL, headers: Mapping[str, str], advice: Mapping[int, str]) -> Any:
    """No redirect is followed: it would carry the key along, or lead wherever the query says."""
    try:
        reply = await get(str(url), ANYWHERE, {"accept": "application/json", **headers})
    except ToolError as error:
        raise ToolError(f"{service} could not be asked. {error}") from None
    if not reply.succeeded:
        raise ToolError(f"{service} answered {reply.status_line}. {advice.get(reply.status, '')}".strip())
    return json.loads(reply.body)


def _sources(hits: list[tuple[Any, Any, Any, Any]]) -> list[Source]:
    """Each hit is an address, a title, a snippet and a date. One that is no web page is passed over."""
    sources: dict[str, Source] = {}
    for url, title, snippet, date in hits:
        with suppress(ValueError):
            address = canonical(url or "")
            text = (f"{date[:10]}: " if date else "") + Truncator(snippet or "").chars(SNIPPET_CHARACTERS)
            sources.setdefault(address, Source(title or address, text, url=address))
        if len(sources) == RESULTS:
            break
    return list(sources.values())
