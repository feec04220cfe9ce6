"""The one way to read a message that is still streaming."""

from itertools import groupby
from operator import itemgetter

import orjson

from threads.models import Event, Message


def overlay(message: Message) -> Message:
    """Add to a streaming message, in memory, the deltas that came after its row was saved.

    Call it in the transaction that read the row. Any other message is returned as it is.
    """
    if message.status != Message.Status.STREAMING:
        return message
    events = Event.objects.filter(thread_id=message.thread_id, seq__gt=message.seq, type="message.delta")
    deltas = [orjson.loads(text) for text in events.order_by("seq").values_list("frame", flat=True)]
    for (part, kind), run in groupby(deltas, itemgetter("part", "kind")):
        if part == len(message.parts):
            message.parts.append({"type": kind, "text": ""})
        message.parts[part]["text"] += "".join(delta["text"] for delta in run)
    if deltas:
        message.seq = deltas[-1]["seq"]
    return message
