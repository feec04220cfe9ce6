"""Django's ASGI handler on a fixed number of Python threads.

Django's own starts a thread and opens a database connection for each request, however many come, and hops to
that thread for each method of each middleware. This one hops once, to a thread that is already there.
"""

import asyncio
import re
from collections.abc import Coroutine, Hashable
from contextlib import suppress
from functools import partial
from typing import IO, Any

from asgiref.sync import sync_to_async
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler, get_script_prefix
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.urls import set_script_prefix
from django.utils.log import log_response

from threads.api.postponed import MAY_POSTPONE, Postponed
from threads.asgi_types import Scope
from threads.callers import callers
from threads.runtime.request_seats import request_seats

STOP = re.compile(r"/threads/[^/]+/cancel/$")


class SeatedHandler(ASGIHandler):
    """A request has a seat only while its view runs: not while its body arrives, or its answer leaves."""

    def __init__(self) -> None:
        self.load_middleware(is_async=False)

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        with suppress(RequestAborted), await self.read_body(receive) as body:
            set_script_prefix(get_script_prefix(scope))
            person = callers.person(scope)
            urgent = scope["method"] == "POST" and STOP.search(scope["path"]) is not None
            response = await request_seats.run(partial(self._respond, scope, body), person, urgent=urgent)
            if isinstance(response, Postponed):
                await self._while_connected(response.wait(), receive)
                response = await request_seats.run(partial(_finish, response, scope), person)
            if not response.streaming:
                await self.send_response(response, send)
                return
            try:
                await self._while_connected(self.send_response(response, send), receive)
            finally:
                await _close_stream(response, person)

    def _respond(self, scope: Scope, body: IO[bytes]) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        if request is None:
            assert refusal is not None
            response: HttpResponseBase = refusal
        else:
            request.META[MAY_POSTPONE] = True
            response = self.get_response(request)
            if getattr(request, "auth", None):
                callers.remember(scope, request.user.pk)
        if not response.streaming:
            response.close()
        return response

    async def _while_connected(self, work: Coroutine[Any, Any, None], receive: Any) -> None:
        tasks = [asyncio.create_task(work), asyncio.create_task(self.listen_for_disconnect(receive))]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            outcome, _listening = await asyncio.gather(*tasks, return_exceptions=True)
        if isinstance(outcome, asyncio.CancelledError):
            raise RequestAborted
        if outcome:
            raise outcome


def _finish(postponed: Postponed, scope: Scope) -> HttpResponse:
    response = postponed.finish()
    if response.status_code >= 400:
        log_response("%s: %s", response.reason_phrase, scope["path"], response=response)
    return response


async def _close_stream(response: HttpResponseBase, person: Hashable) -> None:
    if isinstance(response, FileResponse) or response.get("Content-Type", "").startswith("text/event-stream"):
        await request_seats.run(response.close, person)
    else:
        # An export reads the database on a thread of its own, which has that connection to give back.
        await sync_to_async(response.close)()
