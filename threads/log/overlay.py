"""The one way to read a message that is still streaming."""

from operator import itemgetter
from typing import Any
from uuid import UUID

import orjson
from django.db.models import Aggregate, TextField

from threads.log.differences import Json, fold
from threads.log.events import DELTA, MessageChanged
from threads.models import Event, Message
from threads.models.prepared import Prepared

LATEST = 2**63 - 1


class _Joined(Aggregate):
    """Many frames as one row, in any order. SQLite's driver would queue for the GIL at each."""

    function = "STRING_AGG"
    template = "%(function)s(%(expressions)s, ',')"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, function="GROUP_CONCAT", **context)


_events = Prepared(
    lambda thread, after, through: (
        Event.objects.filter(thread=thread, seq__gt=after, seq__lte=through)
        .filter(type__in=[DELTA, MessageChanged.type])
        .values("thread")
        .annotate(frames=_Joined("frame"))
        .values_list("frames", flat=True)
    )
)


def overlay(message: Message, through: int = LATEST) -> Message:
    """Add to a streaming message, in memory, the text and the parts that came after its row was saved.

    Call it in the transaction that read the row. Any other message is returned as it is.
    """
    if message.status != Message.Status.STREAMING:
        return message
    if events := events_between(message.thread_id, str(message.id), message.seq, through):
        fold({"parts": message.parts}, events)
        message.seq = events[-1]["seq"]
    return message


def events_between(thread_id: UUID, message_id: str, after: int, through: int) -> list[Json]:
    """One message's deltas and changes, in order."""
    events = orjson.loads(f"[{_events.first(thread_id, after, through) or ''}]")
    return sorted((event for event in events if event["id"] == message_id), key=itemgetter("seq"))
