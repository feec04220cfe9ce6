"""The SDK's streamable HTTP transport, with a bound on what a server may send."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import httpx2
from mcp.client.oauth import Challenge
from mcp.client.streamable_http import streamable_http_client

from sessions_core.tools.mcp.faults import MESSAGE_BYTES, TOO_LARGE
from sessions_core.tools.mcp.spec import ServerSpec

CONNECT_SECONDS = 10


class Refused(httpx2.RequestError):
    """We won't read this response. As a `RequestError`, it fails its own request and no other."""

    def __init__(self, message: str, challenge: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.challenge = challenge
        """Set where another token may help."""


@asynccontextmanager
async def over_http(spec: ServerSpec) -> AsyncIterator[Any]:
    async with (
        await asyncio.to_thread(http_client, spec) as client,
        streamable_http_client(
            spec.url, http_client=client, max_sse_event_size=MESSAGE_BYTES, keep_open_on_network_error=True
        ) as streams,
    ):
        yield streams


def http_client(spec: ServerSpec) -> httpx2.AsyncClient:
    """Loads the certificates, which is too slow for the event loop."""
    bearer = [("Authorization", f"Bearer {spec.bearer.token}")] if spec.bearer else []
    return httpx2.AsyncClient(
        headers=[*spec.headers, *bearer, ("Accept-Encoding", "identity")],
        timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
        event_hooks={"response": [partial(_screen, spec)]},
    )


async def _screen(spec: ServerSpec, response: httpx2.Response) -> None:
    if response.status_code in (401, 403):
        challenge = Challenge.from_response(response, spec.url)
        if spec.bearer:
            # A stream that is being resumed belongs to a call that has run.
            resumed = "Last-Event-ID" in response.request.headers
            text = f"refused this person's sign-in (HTTP {response.status_code})."
            raise Refused(text, challenge.params if challenge and not resumed else None)
        if challenge and challenge.resource_metadata_url:
            raise Refused(f"refused our credentials (HTTP {response.status_code}). It lets people sign in.")
        raise Refused(f"refused our credentials (HTTP {response.status_code}). Check its URL and headers.")
    if response.status_code in (429, 502, 503, 504):
        raise Refused(f"is unavailable (HTTP {response.status_code}).")
    if response.headers.get("Content-Encoding", "identity") != "identity":
        raise Refused("sent a compressed answer unasked, whose size can't be bounded.")
    # An event stream may be long; the SDK bounds each of its events.
    streams = response.headers.get("Content-Type", "").lower().startswith("text/event-stream")
    if not (streams and response.is_success):
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _Bounded(response.stream)
    # A forgotten session should get a 404, but the reference server and its many copies answer 400.
    in_session = "Mcp-Session-Id" in response.request.headers
    if response.status_code == 400 and in_session and b"session" in (await response.aread()).lower():
        response.status_code = 404


class _Bounded(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > MESSAGE_BYTES:
                raise Refused(TOO_LARGE)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
