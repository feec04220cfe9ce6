"""The one way to read a message that is still streaming."""

from itertools import groupby
from operator import itemgetter
from typing import Any

import orjson
from django.db.models import Aggregate, TextField

from threads.models import Event, Message
from threads.models.prepared import Prepared


class _Joined(Aggregate):
    """Many frames as one row, in any order. SQLite's driver would queue for the GIL at each."""

    function = "STRING_AGG"
    template = "%(function)s(%(expressions)s, ',')"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, function="GROUP_CONCAT", **context)


_deltas_after = Prepared(
    lambda thread, seq: (
        Event.objects.filter(thread=thread, seq__gt=seq, type="message.delta")
        .values("thread")
        .annotate(frames=_Joined("frame"))
        .values_list("frames", flat=True)
    )
)


def overlay(message: Message) -> Message:
    """Add to a streaming message, in memory, the deltas that came after its row was saved.

    Call it in the transaction that read the row. Any other message is returned as it is.
    """
    if message.status != Message.Status.STREAMING:
        return message
    frames = _deltas_after.first(message.thread_id, message.seq) or ""
    deltas = sorted(orjson.loads(f"[{frames}]"), key=itemgetter("seq"))
    for (part, kind), run in groupby(deltas, itemgetter("part", "kind")):
        if part == len(message.parts):
            message.parts.append({"type": kind, "text": ""})
        message.parts[part]["text"] += "".join(delta["text"] for delta in run)
    if deltas:
        message.seq = deltas[-1]["seq"]
    return message
