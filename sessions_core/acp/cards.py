"""An agent's tool call, merged from its updates and put into words."""

import json
from dataclasses import dataclass, field
from itertools import takewhile
from operator import eq
from typing import Any
from uuid import uuid4

from acp import schema

from sessions_core.parts import ToolCallPart
from sessions_core.scrubbing import Scrubber

TITLE_CHARACTERS = 200
CARD_CHARACTERS = 20_000
CONTEXT_LINES = 3

Change = schema.ToolCallStart | schema.ToolCallProgress | schema.ToolCallUpdate


@dataclass(slots=True)
class Printed:
    """A command's output, which Codex sends only as pieces in `_meta`. A secret may span two of them."""

    kept: str = ""
    held: str = ""
    dropped: int = 0

    def add(self, meta: dict[str, Any], scrub: Scrubber) -> None:
        match meta:
            case {"terminal_output_delta": {"data": str(piece)}} | {"terminal_output": {"data": str(piece)}}:
                shown, self.held = scrub.split(self.held + piece)
                room = CARD_CHARACTERS - len(self.kept)
                self.kept += shown[:room]
                self.dropped += len(shown[room:])

    @property
    def text(self) -> str:
        return capped(self.kept + self.held, dropped=self.dropped)


@dataclass(slots=True)
class Card:
    """Its id is ours: an agent's need only be unique in its own session, and may be any text."""

    id: str = field(default_factory=lambda: f"call_{uuid4().hex}")
    title: str = "Tool"
    arguments: str = "{}"
    content: str = ""
    printed: Printed = field(default_factory=Printed)
    finished: bool = False
    has_input: bool = False
    awaits_start: bool = False
    """An update has come before the `tool_call` that it belongs to."""

    def merge(self, change: Change, scrub: Scrubber) -> None:
        """What an update leaves out stays as it was."""
        self.title = " ".join(scrub(change.title or "").split())[:TITLE_CHARACTERS] or self.title
        if given := change.raw_input:
            self.arguments = capped(scrub(_json(given if isinstance(given, dict) else {"input": given})))
            self.has_input = True
        elif change.locations and not self.has_input:
            paths = "\n".join(location.path for location in change.locations)
            self.arguments = capped(scrub(_json({"path": paths})))
        self.printed.add(change.field_meta or {}, scrub)
        # A terminal is only a place for the output, which comes by itself.
        if blocks := [block for block in change.content or () if block.type != "terminal"]:
            self.content = capped(scrub("\n\n".join(map(text_of, blocks))))
        elif (output := change.raw_output) is not None and not self.content:
            self.content = capped(scrub(output if isinstance(output, str) else _json(output)))

    @property
    def result(self) -> str:
        return self.printed.text or self.content

    def call(self) -> ToolCallPart:
        return {"type": "tool_call", "id": self.id, "name": self.title, "arguments": self.arguments}


def capped(text: str, characters: int = CARD_CHARACTERS, dropped: int = 0) -> str:
    excess = len(text) + dropped - characters
    return f"{text[:characters]}\n[Cut off here: {excess:,} more characters.]" if excess > 0 else text


def text_of(block: Any) -> str:
    match block:
        case schema.TextContentBlock():
            return block.text
        case schema.ContentToolCallContent():
            return text_of(block.content)
        case schema.FileEditToolCallContent():
            return _diff(block)
        case schema.EmbeddedResourceContentBlock(resource=schema.TextResourceContents() as resource):
            return resource.text
        case schema.ResourceContentBlock():
            return f"{block.name}: {block.uri}"
        case _:
            return f"[{block.type} left out: only text is kept]"


def _diff(edit: schema.FileEditToolCallContent) -> str:
    """One hunk, from the first change to the last. `difflib` may take minutes, on the event loop."""
    old, new = (edit.old_text or "").splitlines(), edit.new_text.splitlines()
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    runs = [
        (" ", old[max(start - CONTEXT_LINES, 0) : start]),
        ("-", old[start : len(old) - end]),
        ("+", new[start : len(new) - end]),
        (" ", old[len(old) - end :][:CONTEXT_LINES]),
    ]
    return "\n".join([edit.path, *(sign + line for sign, lines in runs for line in lines)])


def _shared(one: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, map(eq, one, other)))


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
