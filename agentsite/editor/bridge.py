"""The protocol's methods. A session's id is its thread's.

Of a request, only the fields read here go anywhere: the editor's folders and MCP servers stay with it.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from acp import RequestError, schema
from acp.connection import Connection
from acp.stdio import stdio_streams
from pydantic import BaseModel, ValidationError

from agentsite.editor.content import read_blocks
from agentsite.editor.link import Link
from agentsite.editor.prompting import Prompting
from agentsite.editor.rest import Refused, Rest
from agentsite.editor.session import Session
from agentsite.editor.updates import Json

PROTOCOL_VERSION = 1
MARK_SECONDS = 5
CAPABILITIES = {
    "loadSession": True,
    "promptCapabilities": {"image": True, "embeddedContext": True},
    "sessionCapabilities": {"list": {}, "resume": {}, "close": {}, "delete": {}},
}


async def serve(url: str, token: str, agent: str | None) -> None:
    """Until the editor closes the input. Turns go on without it."""
    bridge = Bridge(*await stdio_streams(), Rest(url, token), agent)
    try:
        await bridge.editor.main_loop()
    finally:
        await bridge.close()


class Bridge:
    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, rest: Rest, agent: str | None
    ) -> None:
        self.editor = Connection(self._handle, writer, reader, listening=False)
        self._rest, self._link, self._agent = rest, Link(rest), agent
        self._sessions: dict[str, Session] = {}
        self._closing = asyncio.Lock()
        """A session that is closing needs its feed, which a new one would take over."""
        self._promptings: set[Prompting] = set()
        self._methods: dict[str, tuple[type[BaseModel], Callable[[Any], Awaitable[Json]]]] = {
            "initialize": (schema.InitializeRequest, self._initialize),
            "session/new": (schema.NewSessionRequest, self._new),
            "session/load": (schema.LoadSessionRequest, self._load),
            "session/resume": (schema.ResumeSessionRequest, self._resume),
            "session/list": (schema.ListSessionsRequest, self._list),
            "session/close": (schema.CloseSessionRequest, self._close),
            "session/delete": (schema.DeleteSessionRequest, self._delete),
            "session/prompt": (schema.PromptRequest, self._prompt),
            "session/cancel": (schema.CancelNotification, self._cancel),
        }

    async def close(self) -> None:
        # The sessions go first: a prompt whose request is cancelled would stop its turn.
        async with self._closing:
            await asyncio.gather(*(session.close() for session in self._sessions.values()))
        await self.editor.close()
        await self._link.hang_up()
        await self._rest.close()

    async def _handle(self, method: str, params: Any, is_notification: bool) -> Json | None:
        if method not in self._methods:
            if is_notification:
                return None
            raise RequestError.method_not_found(method)
        model, handler = self._methods[method]
        try:
            request = model.model_validate(params or {})
        except ValidationError as error:
            first = error.errors()[0]
            raise Refused(400, f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
        return await handler(request)

    async def _initialize(self, request: schema.InitializeRequest) -> Json:
        """It needs neither the site nor a token, since editors show a session's errors and not a start's."""
        return {
            "protocolVersion": PROTOCOL_VERSION,
            "agentCapabilities": CAPABILITIES,
            "agentInfo": {"name": "agentsite", "version": version("agentsite")},
            "authMethods": [],
        }

    async def _new(self, request: schema.NewSessionRequest) -> Json:
        thread = await self._rest.post("threads/", **({"agent": self._agent} if self._agent else {}))
        await self._open(thread["id"], replay=False)
        return {"sessionId": thread["id"]}

    async def _load(self, request: schema.LoadSessionRequest) -> Json:
        await self._open(_thread(request.session_id), replay=True)
        return {}

    async def _resume(self, request: schema.ResumeSessionRequest) -> Json:
        await self._open(_thread(request.session_id), replay=False)
        return {}

    async def _open(self, thread: str, *, replay: bool) -> None:
        async with self._closing:
            session = self._sessions.get(thread)
            if session is None or session.ended:
                session = self._sessions[thread] = Session(thread, self.editor, self._rest, self._link)
        await session.show(replay=replay)
        # An editor may not know the session until it has the response.
        if request := asyncio.current_task():
            request.add_done_callback(lambda _request: session.ask(again=True))

    async def _list(self, request: schema.ListSessionsRequest) -> Json:
        """A thread belongs to no folder, so it is listed in whichever the editor asks about."""
        cursor = {"cursor": request.cursor} if request.cursor else {}
        page = await self._rest.get("threads/", archived="false", **cursor)
        sessions = [
            {
                "sessionId": thread["id"],
                "cwd": request.cwd or str(Path.cwd()),
                "title": thread["title"] or thread["preview"],
                "updatedAt": thread["active_at"],
            }
            for thread in page["results"]
        ]
        onward = {"nextCursor": parse_qs(urlsplit(page["next"]).query)["cursor"][0]} if page["next"] else {}
        return {"sessions": sessions, **onward}

    async def _close(self, request: schema.CloseSessionRequest | schema.DeleteSessionRequest) -> Json:
        async with self._closing:
            if session := self._sessions.pop(request.session_id, None):
                await session.close()
        return {}

    async def _delete(self, request: schema.DeleteSessionRequest) -> Json:
        await self._rest.delete(f"threads/{_thread(request.session_id)}/")
        return await self._close(request)

    async def _prompt(self, request: schema.PromptRequest) -> Json:
        if (session := self._sessions.get(request.session_id)) is None:
            raise Refused(404, "That session isn’t open. Load or resume it first.")
        if session.ended:
            raise session.ended
        prompting = Prompting(session, read_blocks(request.prompt))
        self._promptings.add(prompting)
        try:
            reason = await prompting.stop_reason()
        finally:
            self._promptings.remove(prompting)
        if reason != "cancelled":
            await self._mark_read(session.thread)
        return {"stopReason": reason}

    async def _mark_read(self, thread: str) -> None:
        """The editor has shown the answer, so the site's inbox need not tell of it."""
        with suppress(RequestError, TimeoutError):
            async with asyncio.timeout(MARK_SECONDS):
                await self._rest.patch(f"threads/{thread}/marks/", unread=False)

    async def _cancel(self, request: schema.CancelNotification) -> Json:
        for prompting in self._promptings:
            if prompting.session.thread == request.session_id:
                prompting.cancel()
        return {}


def _thread(session_id: str) -> str:
    """It becomes part of a path."""
    if not re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", session_id):
        raise Refused(404, "That is no thread’s id.")
    return session_id
