"""Adds the socket and the runtime to a project's ASGI application. Import it once Django is set up."""

import asyncio
import contextvars
import logging
import sys
from functools import partial
from typing import Any

from django.core.handlers.asgi import ASGIHandler

from threads import runtime
from threads.asgi_types import Application, Message, Receive, Scope, Send
from threads.callers import callers
from threads.conf import conf
from threads.credentials import SignedIn
from threads.live import handshake
from threads.live.consumer import TabConsumer
from threads.runtime.request_seats import request_seats

logger = logging.getLogger(__name__)


class ThreadsApplication:
    """Takes the app's own socket. Every other connection goes on to the project's application."""

    def __init__(self, application: Application) -> None:
        self.application = application
        self.draining = False
        self._consumer: Application = TabConsumer.as_asgi()
        self._starting: asyncio.Task[Any] | None = None

    async def start(self) -> None:
        """Starts the runtime, once. Raises what kept it from starting."""
        if not self.draining:
            await asyncio.shield(self._begin())

    async def drain(self) -> None:
        """Returns once every running turn has ended or been handed over."""
        self.draining = True
        if self._starting and not self._starting.done():
            await asyncio.wait([self._starting])
        await runtime.stop(conf.AGENTSITE_DRAIN_SECONDS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._lifespan(scope, receive, send)
            return
        # For a server that announces no start. If the runtime fails, the project's own pages still work.
        if not self.draining and not (starting := self._begin()).done():
            await asyncio.wait([starting])
        if scope["type"] == "websocket":
            await self._socket(scope, receive, send)
        else:
            await self.application(scope, receive, send)

    def follow_daphne(self) -> None:
        """Daphne has no lifespan, but its reactor tells the same two moments."""
        from twisted.internet.defer import Deferred

        def drain() -> Deferred[None]:
            return Deferred.fromFuture(asyncio.ensure_future(self.drain()))

        def begin() -> None:
            self._begin()
            reactor.addSystemEventTrigger("before", "shutdown", drain)

        reactor = sys.modules["daphne.server"].reactor
        reactor.callWhenRunning(reactor.callLater, 0, begin)

    def _begin(self) -> asyncio.Task[Any]:
        if self._starting is None:
            # The runtime outlives whichever request starts it, and must inherit nothing of that request's.
            self._starting = asyncio.create_task(runtime.start(), context=contextvars.Context())
            self._starting.add_done_callback(_report_failure)
        return self._starting

    async def _socket(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Off the loop, since the first look-up imports the project's URLconf.
        if await asyncio.to_thread(handshake.is_ours, scope):
            # In a task of its own, or each tab would keep a copy of Django's context from the sign-in.
            if signed_in := await asyncio.create_task(_sign_in(scope)):
                callers.remember(scope, signed_in.user.pk)
                await self._consumer({**scope, **vars(signed_in)}, receive, send)
                return
        elif not isinstance(self.application, ASGIHandler):
            await self.application(scope, receive, send)
            return
        await receive()
        await send({"type": "websocket.close"})

    async def _lifespan(self, scope: Scope, receive: Receive, send: Send) -> None:
        """The project's application answers if it has a lifespan. Django's own raises without listening."""
        listened = False

        async def hear() -> Message:
            nonlocal listened
            listened = True
            message = await receive()
            if message["type"] == "lifespan.startup":
                await asyncio.wait([self._begin()])
            else:
                await self.drain()
            return message

        try:
            await self.application(scope, hear, send)
        except Exception:
            if listened:
                raise
        if not listened:
            for _moment in ("startup", "shutdown"):
                await send({"type": f"{(await hear())['type']}.complete"})


def with_threads(application: Any) -> ThreadsApplication:
    """`application` is Django's, or a router around it. Turns run from the moment that the server starts."""
    wrapped = ThreadsApplication(application)
    if "daphne.server" in sys.modules:
        wrapped.follow_daphne()
    return wrapped


async def _sign_in(scope: Scope) -> SignedIn | None:
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    return await request_seats.run(partial(handshake.sign_in, headers), callers.person(scope))


def _report_failure(starting: asyncio.Task[Any]) -> None:
    if not starting.cancelled() and (error := starting.exception()):
        logger.error("The runtime did not start, so this process runs no turns", exc_info=error)
