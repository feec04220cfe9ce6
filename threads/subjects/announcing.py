"""Tells the host that a turn has ended."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial

from django.db import connections, transaction
from django.dispatch import Signal

from threads.hooks import TurnEnd
from threads.models import Thread

turn_finished = Signal()
"""Sent after the commit, with `thread_id`, `turn_id`, `reason` and the answer's `text`."""

in_place = ContextVar("in_place", default=False)
"""Set in hosts' tests, whose uncommitted rows no other Python thread could see."""

# Whoever commits still holds SQLite's writer. A receiver there would stall every answer, or wait for itself.
_receivers = ThreadPoolExecutor(4, "agentsite-receivers")


def announce(end: TurnEnd) -> None:
    thread = end.change.thread
    if end.reason is None or thread.parent_id or not turn_finished.has_listeners(Thread):
        return
    news = {"thread_id": thread.id, "turn_id": end.turn.id, "reason": end.reason, "text": end.answer.text}
    send = partial(turn_finished.send_robust, Thread, **news, output=end.answer.output)
    if in_place.get():
        transaction.on_commit(send)
    else:
        transaction.on_commit(lambda: _receivers.submit(_then_disconnect, send), robust=True)


def _then_disconnect(send: Callable[[], object]) -> None:
    try:
        send()
    finally:
        connections.close_all()
