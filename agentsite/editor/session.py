"""One thread that is open in the editor: its feed, and the approval that it may be waiting for."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from acp import RequestError
from acp.connection import Connection

from agentsite.editor import approvals, updates
from agentsite.editor.link import Feed, Link
from agentsite.editor.rest import INTERNAL_ERROR, Rest, patiently
from agentsite.editor.transcript import Transcript
from agentsite.editor.updates import Json
from sessions_core.tasks import Background

logger = logging.getLogger(__name__)

PAGE_MESSAGES = 200
STOP_SECONDS = 5
"""How long the editor waits for a cancel. If the site is away for longer, the stop follows later."""


class Closed(RequestError):
    def __init__(self) -> None:
        super().__init__(-32800, "The session was closed.")


class Session:
    def __init__(self, thread: str, editor: Connection, rest: Rest, link: Link) -> None:
        self.thread, self.path = thread, f"threads/{thread}/"
        self.rest = rest
        self.transcript = Transcript()
        self.tasks = Background()
        self.stopping: set[asyncio.Task[None]] = set()
        """The tasks of cancelled prompts, which a close waits for."""
        self.ended: RequestError | None = None
        self._editor, self._link, self._feed = editor, link, Feed(thread)
        self._shown = False
        self._telling = asyncio.Lock()
        self._told = asyncio.Event()
        self._approval: tuple[str, asyncio.Task[None]] | None = None
        self.tasks.start(self._follow())

    async def show(self, *, replay: bool) -> None:
        """From here on, the editor is told every change."""
        await self.until(lambda: self.transcript.seq >= 0)
        async with self._telling:
            first, self._shown = not self._shown, True
            if replay:
                self._withdraw()
                await self._tell(self.transcript.replay())
            elif first:  # The next prompt would answer an open question, so the editor has to see it.
                await self._tell(updates.fields({}, {"question": self.transcript.fields["question"]}))

    async def until(self, condition: Callable[[], object]) -> None:
        """The condition is tested only when the editor has been told all that the transcript holds."""
        while True:
            async with self._telling:
                if condition():
                    return
                if self.ended:
                    raise self.ended
                told = self._told
            await told.wait()

    def wake(self) -> None:
        self._told.set()
        self._told = asyncio.Event()

    def ask(self, *, again: bool = False) -> None:
        """Keep one request in the editor for the open approval. `again` repeats one that was dismissed."""
        question = self.transcript.fields.get("question")
        wanted = question["id"] if question and question["kind"] == "approval" and not self.ended else None
        if self._approval and (self._approval[0] != wanted or (again and self._approval[1].done())):
            self._withdraw()
        if question and wanted and not self._approval:
            self._approval = wanted, self.tasks.start(self._approve(question, self.transcript.asked_call()))

    async def close(self) -> None:
        """Turns go on, as they do when a tab closes, except those that were cancelled first."""
        if self.stopping:
            await asyncio.wait(self.stopping, timeout=STOP_SECONDS)
        self.ended = self.ended or Closed()
        self.wake()
        await self._link.close(self._feed)
        await self.tasks.cancel()

    async def _follow(self) -> None:
        try:
            await self._link.open(self._feed)
            while True:
                await self._fold(await self._next_frame())
        except RequestError as error:
            ending = error
        except Exception as error:
            logger.exception("The feed of thread %s broke", self.thread)
            ending = RequestError(INTERNAL_ERROR, f"The bridge failed with {error!r}. Open the thread again.")
        await self._link.close(self._feed)
        async with self._telling:
            self.ended = ending
            self._withdraw()
            self.wake()
            await self._tell([updates.note(str(ending))])

    async def _fold(self, frame: Json) -> None:
        async with self._telling:
            before = self.transcript.fields.get("question")
            await self._tell(self.transcript.fold(frame))
            if self._shown and self.transcript.fields.get("question") != before:
                self.ask()
            self.wake()

    async def _next_frame(self) -> Json:
        lost = False
        while True:
            if isinstance(frame := await self._feed.frames.get(), RequestError):
                raise frame
            if frame["type"] == "snapshot":
                if (messages := await self._reach_back(frame["messages"])) is not None:
                    return frame | {"messages": messages}
                lost = True
                await self._link.open(self._feed)
            elif not lost:
                return frame

    async def _reach_back(self, messages: list[Json]) -> list[Json] | None:
        """Add earlier pages, as far as the transcript lacks them. None if the branch changed meanwhile."""
        while messages and (position := messages[0]["position"]):
            if self.transcript.has_whole(parent := messages[0]["parent"], position - 1):
                break
            read = partial(self.rest.get, f"{self.path}messages/", before=position, limit=PAGE_MESSAGES)
            page = (await patiently(read))["results"]
            if not page or page[-1]["id"] != parent:
                return None
            messages = page + messages
        return messages

    async def _approve(self, question: Json, call: Json) -> None:
        try:
            await approvals.ask(self._editor, self.rest, self.thread, question, call)
        except RequestError as error:
            async with self._telling:
                await self._tell([updates.note(f"The approval is still open: {error}")])
        except ConnectionError:
            pass

    def _withdraw(self) -> None:
        """The connection sends `$/cancel_request` for a request whose task is cancelled."""
        if self._approval:
            self._approval[1].cancel()
            self._approval = None

    async def _tell(self, told: Iterable[Json]) -> None:
        """The feed goes on when the editor has gone, since a stop may still depend on it."""
        with suppress(ConnectionError):
            for update in told if self._shown else ():
                params = {"sessionId": self.thread, "update": update}
                await self._editor.send_notification("session/update", params)
