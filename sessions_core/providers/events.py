"""Reads server-sent events as JSON objects, forgiving what real servers get wrong."""

import json
from typing import Any

import orjson

from sessions_core.providers.faults import Fault

Event = dict[str, Any]

DONE: Event = {}
"""Stands for `data: [DONE]`. Compare it by identity."""

LARGEST_EVENT = 16 * 2**20


class EventReader:
    """Takes bytes in pieces of any size. It runs for every token, so it awaits nothing."""

    def __init__(self) -> None:
        self._unfinished_line = bytearray()
        self._unfinished_data = b""
        self._stray = bytearray()
        self._saw_event = False

    def feed(self, data: bytes) -> list[Event]:
        *lines, rest = data.split(b"\n")
        if lines and self._unfinished_line:
            lines[0] = b"".join((self._unfinished_line, lines[0]))
            self._unfinished_line.clear()
        self._unfinished_line += rest
        events = []
        for line in lines:
            if line.startswith(b"data:"):
                if (event := self._data(line[5:].strip())) is not None:
                    events.append(event)
            elif not line or line == b"\r":
                if self._unfinished_data:
                    # Passing over it could leave a hole in the answer.
                    return [*events, {"error": "The server sent an event that is not JSON."}]
            elif not line.startswith((b":", b"event:", b"id:", b"retry:")):
                self._stray += line
        if len(self._unfinished_line) + len(self._unfinished_data) + len(self._stray) > LARGEST_EVENT:
            raise Fault("garbled", "An event is larger than 16 MiB.")
        return events

    def end(self) -> list[Event]:
        """What is left: a last line with no line end, or a plain JSON body, as errors often are."""
        events = self.feed(b"\n") if self._unfinished_line else []
        if self._stray.strip():
            if (event := _parse(bytes(self._stray))) is not None:
                events.append(event)
            elif not self._saw_event:
                raise Fault("garbled", "The server sent something other than a model's stream.")
        return events

    def _data(self, data: bytes) -> Event | None:
        self._saw_event = True
        data = self._unfinished_data + data
        if not data.startswith(b"{"):
            return DONE if data == b"[DONE]" else None
        event = _parse(data)
        self._unfinished_data = data if event is None else b""
        return event


def _parse(data: bytes) -> Event | None:
    try:
        event = orjson.loads(data)
    except orjson.JSONDecodeError:
        # orjson refuses half a surrogate pair, whose other half may be in the next event.
        try:
            event = json.loads(data.decode(errors="replace"), strict=False)
        except (ValueError, RecursionError):
            return None
    return event if isinstance(event, dict) else None
