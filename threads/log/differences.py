"""How one state of a message differs from the next: finding that, and applying it."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any, TypedDict

from threads.log.shapes import message_head
from threads.models import Message

Json = dict[str, Any]

LONG_FIELDS = ("mentions", "attachments")
"""Named only when they differ. The short ones go together, since some are read from other rows."""


class Difference(TypedDict, total=False):
    fields: Json
    """New values of the message's fields. `parts` is among them only when they were replaced."""
    amended: list[Json]
    """Each has the `id` of a call, the last of that id, and its new values. Null takes one away."""
    added: list[Any]
    """Parts that follow those it has."""


def difference(old: Message, new: Message) -> Difference:
    found: Difference = {}
    amended = _amendments(old.parts, new.parts)
    if amended is None or new.status != Message.Status.STREAMING or _columns(old) != _columns(new):
        same = [name for name in LONG_FIELDS if getattr(old, name) == getattr(new, name)]
        found["fields"] = {name: value for name, value in message_head(new).items() if name not in same}
    if amended is None:
        found["fields"]["parts"] = new.parts
        return found
    if amended:
        found["amended"] = amended
    if added := new.parts[len(old.parts) :]:
        found["added"] = added
    return found


def fold(message: Json, events: Iterable[Mapping[str, Any]]) -> None:
    """Apply a message's own `message.delta` and `message.changed` events to it, in place."""
    for number, run in groupby(events, lambda event: event.get("part")):
        if number is None:
            for event in run:
                _apply(message, event)
            continue
        deltas, parts = list(run), message["parts"]
        if number == len(parts):
            parts.append({"type": deltas[0]["kind"], "text": ""})
        parts[number]["text"] += "".join(delta["text"] for delta in deltas)


def _apply(message: Json, event: Mapping[str, Any]) -> None:
    message.update(event.get("fields", ()))
    parts = message["parts"]
    for values in event.get("amended", ()):
        if (number := _last_call(parts, values["id"])) is not None:
            merged = parts[number] | values
            parts[number] = {key: value for key, value in merged.items() if value is not None}
    parts += event.get("added", ())


def _amendments(old: list[Json], new: list[Json]) -> list[Json] | None:
    """None unless the old parts are all there, and only calls among them differ."""
    if len(new) < len(old):
        return None
    amended = []
    for number, (before, after) in enumerate(zip(old, new, strict=False)):
        if before != after:
            if after["type"] != "tool_call" or _last_call(old, after["id"]) != number:
                return None
            values = {key: after.get(key) for key in before | after if before.get(key) != after.get(key)}
            amended.append({"id": after["id"], **values})
    return amended


def _last_call(parts: list[Json], id: str) -> int | None:
    for number in reversed(range(len(parts))):
        if parts[number]["type"] == "tool_call" and parts[number]["id"] == id:
            return number
    return None


def _columns(message: Message) -> list[object]:
    fields = Message._meta.concrete_fields
    return [getattr(message, field.attname) for field in fields if field.name not in ("parts", "seq")]
