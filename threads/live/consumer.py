"""One consumer per tab."""

import asyncio
import json
import logging
from collections import Counter
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.utils.translation import gettext as _

from sessions_core.leases import Closed
from sessions_core.seats import working_for
from sessions_core.tasks import Background
from threads import disk, runtime
from threads.actions.schemas import acheck_schema
from threads.conf import conf
from threads.live.commands import COMMANDS
from threads.live.feed import Feed
from threads.live.inbound import optional, parse_json, required
from threads.log.frames import frame
from threads.models.ids import parse_id
from threads.refusals import Busy, DiskFull, Forbidden, Invalid, LimitReached, Refusal, Unavailable
from threads.runtime.hints import user_group
from threads.runtime.lanes import PASSING_FAULTS
from threads.runtime.layers import hint_layer
from threads.runtime.presence import State
from threads.users import UserId

logger = logging.getLogger(__name__)

SIGNED_OUT = 4401
RESTARTING = 4503
MAX_OPEN_THREADS = 500
MAX_WAITING_COMMANDS = 200
"""For a person. On a site without limits for users, for a socket."""

Fields = dict[str, Any]


@dataclass(slots=True)
class Opened:
    feed: Feed
    unanswered: Fields | None
    """The `open` frame, until the first batch or a refusal answers it."""
    task: asyncio.Task[None] = field(init=False)


class TabConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    """Holds a feed, and so a lease and a group, for each thread that the tab has open.

    A handler only starts work, so that one slow thread never delays another on the same socket.
    """

    channel_layer_alias = None
    """Channels would start a task for each hint. `_pass_on_hints` and the feeds read the layer themselves."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.scope, self.base_send = scope, send
        self._user = scope["user"]
        self._signed_out = False
        self._opened: dict[str, Opened] = {}
        self._hints = Background()
        self._feeds = Background()
        self._commands = Background()
        self._own_waiting = Counter[tuple[UserId, bool]]()
        self._last_command: dict[str, asyncio.Task[None]] = {}
        try:
            self._runtime = runtime.current()
        except Unavailable:
            await send({"type": "websocket.close", "code": RESTARTING})
            return
        try:
            with (
                self._runtime.viewers.admitted(scope["credential"], self._sign_out),
                working_for(self._user.pk),
            ):
                await self._listen(receive)
        finally:
            await self._hints.cancel()
            await self._feeds.cancel()
            await self._commands.wait()

    async def _listen(self, receive: Any) -> None:
        """Channels' own loop would start a task and hop to the shared sync thread for each frame."""
        while (message := await receive())["type"] != "websocket.disconnect":
            await getattr(self, get_handler_name(message))(message)
            del message  # An idle tab keeps no prompt.
            await asyncio.sleep(0)  # Sockets take turns, however many frames one has sent.

    async def connect(self) -> None:
        self._hints.start(self._pass_on_hints())

    async def _pass_on_hints(self) -> None:
        """The user's own: they keep the thread list current."""
        layer, group = hint_layer(), user_group(self._user.pk)
        channel = await layer.new_channel()
        await layer.group_add(group, channel)
        try:
            await self.accept()
            while True:
                for text in (await layer.receive(channel))["texts"]:
                    await self.base_send({"type": "websocket.send", "text": text})
        finally:
            await layer.group_discard(group, channel)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self._signed_out:  # A client can go on sending until it answers the close.
            return
        fields: Fields = {}
        try:
            fields = parse_json(bytes_data or text_data or "")
            await self._handle(required(fields, "type", str), fields)
        except Refusal as refusal:
            await self._refuse(fields, refusal)

    async def _handle(self, kind: str, fields: Fields) -> None:
        if kind == "ping":
            await self._reply("pong", fields)
        elif kind == "open":
            await self._open(str(parse_id(required(fields, "thread", str))), fields)
        elif kind == "close":
            if opened := self._opened.pop(required(fields, "thread", str), None):
                opened.task.cancel()
            await self._ack(fields)
        elif kind == "presence":
            self._report(required(fields, "thread", str), required(fields, "state", str))
            await self._ack(fields)
        elif kind in COMMANDS:
            if self.scope.get("read_only"):
                raise Forbidden(_("This token may only read."))
            self._start_command(kind, required(fields, "thread", str), fields)
        else:
            raise Invalid(_("There is no frame of that type."), "type")

    async def _open(self, thread_id: str, fields: Fields) -> None:
        after, lean = optional(fields, "after", int), bool(optional(fields, "lean", bool))
        if opened := self._opened.get(thread_id):
            await opened.feed.restart(after, lean)
            await self._ack(fields)
        elif len(self._opened) >= MAX_OPEN_THREADS:
            raise Invalid(_("A socket holds at most %d open threads.") % MAX_OPEN_THREADS)
        else:
            opened = self._opened[thread_id] = Opened(
                Feed(self._runtime, thread_id, self._user.pk, after, lean), fields
            )
            opened.task = self._feeds.start(self._deliver(opened))
            opened.task.add_done_callback(lambda _task: self._runtime.presence.leave(opened.feed))

    def _report(self, thread_id: str, state: str) -> None:
        if state not in list(State):
            raise Invalid(_("“state” must be one of: %s.") % ", ".join(State), "state")
        if (opened := self._opened.get(thread_id)) is None:
            raise Invalid(_("Open the thread first."), "thread")
        self._runtime.presence.report(opened.feed, self._user.pk, State(state))

    async def _deliver(self, opened: Opened) -> None:
        thread_id = opened.feed.thread_id
        try:
            async with aclosing(opened.feed.batches()) as batches:
                async for batch in batches:
                    for _seq, kind, text in batch:
                        if kind == "closed":
                            self._forget(opened)
                        await self.base_send({"type": "websocket.send", "text": text})
                    if opened.unanswered:
                        await self._ack(opened.unanswered)
                        opened.unanswered = None
                    batch = text = None  # type: ignore[assignment]  # An idle tab keeps no snapshot.
        except Exception as error:
            self._forget(opened)
            if isinstance(error, Refusal) and opened.unanswered:
                await self._refuse(opened.unanswered, error)
                return
            if not isinstance(error, (Closed, *PASSING_FAULTS)):
                logger.exception("The feed of thread %s broke", thread_id)
            await self.send(frame("closed", thread_id, reason="error").text)

    def _forget(self, opened: Opened) -> None:
        self._runtime.presence.leave(opened.feed)
        if self._opened.get(opened.feed.thread_id) is opened:
            del self._opened[opened.feed.thread_id]

    def _start_command(self, kind: str, thread_id: str, fields: Fields) -> None:
        waiting = self._runtime.viewers.waiting_commands if conf.AGENTSITE_USER_LIMITS else self._own_waiting
        line = (self._user.pk, kind == "cancel")
        if waiting[line] >= MAX_WAITING_COMMANDS:
            raise Busy(_("At most %d of your frames may wait for their answers.") % MAX_WAITING_COMMANDS)
        work = self._command(kind, thread_id, fields, self._last_command.get(thread_id))
        self._last_command[thread_id] = task = self._commands.start(work)
        waiting[line] += 1
        task.add_done_callback(lambda _task: waiting.subtract([line]))

    async def _command(
        self, kind: str, thread_id: str, fields: Fields, before: asyncio.Task[None] | None
    ) -> None:
        """A thread's commands take effect in the order in which they were sent."""
        try:
            if before:
                await asyncio.wait([before])
            if kind == "prompt" and (schema := optional(fields, "schema", dict)) is not None:
                await acheck_schema(schema, self._user.pk)  # Or the write lane would wait for it.
            with working_for(self._user.pk, urgent=kind == "cancel"):
                done = await self._runtime.lanes.write(COMMANDS[kind], thread_id, self._user, fields)
            await self._ack(fields, **done)
        except Refusal as refusal:
            await self._refuse(fields, refusal)
        except Exception as error:
            if disk.note(error):
                await self._refuse(fields, DiskFull())
                return
            logger.warning("A %s failed: %r", kind, error, exc_info=not isinstance(error, PASSING_FAULTS))
            await self._refuse(
                fields, Unavailable(_("The server could not store that. Try again in a moment."))
            )
        finally:
            if self._last_command.get(thread_id) is asyncio.current_task():
                del self._last_command[thread_id]

    async def _sign_out(self) -> None:
        self._signed_out = True
        self._opened.clear()
        await self._feeds.cancel()
        await self.close(SIGNED_OUT)

    async def _ack(self, asked: Fields, /, **fields: Any) -> None:
        if "ref" in asked:
            await self._reply("ack", asked, **fields)

    async def _refuse(self, asked: Fields, refusal: Refusal) -> None:
        lifts = {"retry_after": refusal.retry_after} if isinstance(refusal, LimitReached) else {}
        await self._reply("error", asked, code=refusal.code, detail=refusal.detail, **lifts)

    async def _reply(self, kind: str, asked: Fields, /, **fields: Any) -> None:
        thread = asked.get("thread")
        echoed = {"ref": asked["ref"]} if "ref" in asked else {}
        # The standard encoder, since a ref may be a number of any size.
        reply = {"type": kind, "thread": thread if isinstance(thread, str) else None, **echoed, **fields}
        await self.send(json.dumps(reply, default=str))
