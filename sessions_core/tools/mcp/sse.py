"""The older HTTP transport: one event stream brings every answer, and names the address to post to.

The SDK's own only logs a refused post or a broken answer, so that the call would wait out its time.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

import anyio
import httpx2
import mcp_types as types
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp.shared.message import SessionMessage

from sessions_core.tools.mcp.faults import (
    CHALLENGED,
    GARBAGE,
    HUNG_UP,
    MESSAGE_BYTES,
    OUR_VERDICT,
    TOO_LARGE,
    Declined,
)
from sessions_core.tools.mcp.http import CONNECT_SECONDS, Refused, http_client
from sessions_core.tools.mcp.spec import ServerSpec


class EventStream:
    """`ending` is empty while the stream is good, and then says how it ended."""

    _client: httpx2.AsyncClient
    _endpoint: httpx2.URL
    _inbox: MemoryObjectSendStream[SessionMessage]

    def __init__(self, spec: ServerSpec) -> None:
        self._spec = spec
        self.ending = ""
        self.challenge: dict[str, str] = {}

    def cause_of_end(self) -> str:
        return self.ending

    @asynccontextmanager
    async def run(self) -> AsyncIterator[Any]:
        async with AsyncExitStack() as stack:
            self._client = await stack.enter_async_context(await asyncio.to_thread(http_client, self._spec))
            events = await self._open(stack)
            self._inbox, received = anyio.create_memory_object_stream[SessionMessage]()
            sent, outbox = anyio.create_memory_object_stream[SessionMessage]()
            with self._inbox, received, sent, outbox:
                async with anyio.create_task_group() as pumps:
                    pumps.start_soon(self._read, events)
                    pumps.start_soon(self._write, outbox)
                    yield received, sent
                    pumps.cancel_scope.cancel()

    async def _open(self, stack: AsyncExitStack) -> AsyncIterator[httpx2.ServerSentEvent]:
        url = httpx2.URL(self._spec.url)
        self._client.follow_redirects = True
        self._client.event_hooks["request"].append(self._stay_at_home)
        if url.userinfo:
            self._client.auth = httpx2.BasicAuth(url.username, url.password)
        with suppress(TimeoutError, httpx2.SSEError, httpx2.InvalidURL):
            async with asyncio.timeout(CONNECT_SECONDS):
                source = await stack.enter_async_context(self._client.sse(url, max_event_size=MESSAGE_BYTES))
                events = aiter(source)
                if (first := await anext(events, None)) and first.event == "endpoint":
                    self._endpoint = source.response.url.join(first.data)
                    return events
        raise Declined(GARBAGE)

    async def _stay_at_home(self, request: httpx2.Request) -> None:
        """Every request carries the secret headers."""
        home, url = httpx2.URL(self._spec.url), request.url
        if (url.scheme, url.host, url.port) != (home.scheme, home.host, home.port):
            raise Refused(
                f"sent us on to {url.scheme}://{url.netloc.decode()}, which is not its own address."
            )

    async def _read(self, events: AsyncIterator[httpx2.ServerSentEvent]) -> None:
        with self._inbox, suppress(anyio.BrokenResourceError):
            try:
                async for event in events:
                    if event.event == "message" and event.data:
                        message = types.jsonrpc_message_adapter.validate_json(event.data, by_name=False)
                        await self._inbox.send(SessionMessage(message))
                self.ending = HUNG_UP
            except httpx2.SSEError:
                self.ending = TOO_LARGE
            except httpx2.RequestError:
                self.ending = HUNG_UP
            except ValueError:
                self.ending = GARBAGE

    async def _write(self, outbox: MemoryObjectReceiveStream[SessionMessage]) -> None:
        async with anyio.create_task_group() as posts:
            async for item in outbox:
                # A server may hold a request's post until it has the answer. The rest must keep their order.
                if isinstance(item.message, types.JSONRPCRequest):
                    posts.start_soon(self._post, item.message)
                else:
                    await self._post(item.message)

    async def _post(self, message: types.JSONRPCMessage) -> None:
        body = message.model_dump(by_alias=True, mode="json", exclude_unset=True)
        code = OUR_VERDICT
        try:
            response = await self._client.post(self._endpoint, json=body)
        except Refused as refusal:
            fault = str(refusal)
            if refusal.challenge is not None:
                code, self.challenge = CHALLENGED, refusal.challenge
        except httpx2.RequestError:
            fault = self.ending = HUNG_UP
        else:
            if response.is_success:
                return
            fault = self.ending = f"refused a message (HTTP {response.status_code})."
        if isinstance(message, types.JSONRPCRequest):
            error = types.ErrorData(code=code, message=fault)
            verdict = types.JSONRPCError(jsonrpc="2.0", id=message.id, error=error)
            with suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
                await self._inbox.send(SessionMessage(verdict))
