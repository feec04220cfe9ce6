"""For a feed that isn't lean: `message.saved`, with the whole message, in place of each lean event."""

from collections.abc import Iterator, Sequence
from uuid import UUID

import orjson

from sessions_core.parts import text_of
from threads.log.differences import Json, fold
from threads.log.events import DELTA, MessageAdded, MessageChanged, MessageSaved
from threads.log.frames import Frame
from threads.log.overlay import events_between, overlay
from threads.log.shapes import message_shape, part_shape
from threads.models import Event, Message

LEAN_TYPES = frozenset({MessageAdded.type, MessageChanged.type})


class Untraceable(Exception):
    """The events that would tell how a message stood are pruned."""


def whole_frames(thread_id: UUID, frames: Sequence[Frame]) -> Iterator[Frame]:
    """One for each of these neighbouring events. Call it in the transaction that read them."""
    messages: dict[str, Json] = {}
    for frame in frames:
        if frame.type in LEAN_TYPES or frame.type == MessageSaved.type:
            event = orjson.loads(frame.text)
            if "message" in event:
                message = event["message"]
            elif message := messages.get(event["id"]):
                fold(message, [event])
            else:
                message = _as_of(thread_id, event["id"], event["seq"])
            messages[message["id"]] = message
            parts = [part_shape(part) for part in message["parts"]]
            yield MessageSaved(message | {"text": text_of(parts), "parts": parts}).frame(
                thread_id, event["seq"]
            )
            continue
        if frame.type == DELTA and messages and (event := orjson.loads(frame.text))["id"] in messages:
            fold(messages[event["id"]], [event])
        yield frame


def _as_of(thread_id: UUID, id: str, seq: int) -> Json:
    """From its row, unless that has moved on. Then from the last event that holds all of it."""
    row = Message.objects.select_related("author").filter(id=id).first()
    if row and row.seq <= seq:
        return dict(message_shape(overlay(row, through=seq)))
    beginnings = Event.objects.filter(
        thread_id=thread_id,
        seq__lt=seq,
        type__in=[MessageAdded.type, MessageSaved.type],
        frame__contains=f'"message":{{"id":"{id}"',
    )
    if (text := beginnings.order_by("-seq").values_list("frame", flat=True).first()) is None:
        raise Untraceable
    beginning = orjson.loads(text)
    message: Json = beginning["message"]
    fold(message, events_between(thread_id, id, beginning["seq"], seq))
    return message
