"""Makes a model's raw text storable, and tells its thinking from its answer."""

from typing import Literal

from sessions_core.model import Delta
from sessions_core.parts import DeltaKind
from sessions_core.text import storable

_OPEN, _CLOSE = "<think>", "</think>"


class ThinkTagSplitter:
    """Gives the same result however the text is split.

    `<think>` counts only before the answer has begun, so an answer can still talk about the tag.
    """

    def __init__(self) -> None:
        self._state: Literal["before", "thinking", "answering"] = "before"
        self._has_thought = False
        self._held = ""
        self._half_pairs: dict[DeltaKind, str] = {}

    def feed(self, delta: Delta) -> list[Delta]:
        kind, text = delta.kind, delta.text
        if self._half_pairs:
            text = self._half_pairs.pop(kind, "") + text
        if "\ud800" <= text[-1:] <= "\udbff":
            text, self._half_pairs[kind] = text[:-1], text[-1]
        if not (text := storable(text)):
            return []
        if self._state == "answering" or kind == "reasoning":
            return [delta if text is delta.text else Delta(kind, text)]
        self._held += text
        return [piece for piece in self._sort() if piece.text]

    def end(self) -> list[Delta]:
        """Release what was held back in case more would follow."""
        halves, self._half_pairs = self._half_pairs, {}
        rest = [piece for kind in halves for piece in self.feed(Delta(kind, "\ufffd"))]
        held, self._held = self._held, ""
        if held:
            rest.append(Delta("reasoning" if self._state == "thinking" else "text", held))
        return rest

    def _sort(self) -> list[Delta]:
        pieces: list[Delta] = []
        while True:
            if self._state == "thinking":
                thought, closed, self._held = self._held.partition(_CLOSE)
                if not closed:
                    cut = thought.rfind("<")
                    if cut >= 0 and _CLOSE.startswith(thought[cut:]):
                        thought, self._held = thought[:cut], thought[cut:]
                    return [*pieces, Delta("reasoning", thought)]
                pieces.append(Delta("reasoning", thought))
                self._state, self._has_thought = "before", True
            start = self._held.lstrip()
            if self._has_thought:
                self._held = start
            if start.startswith(_OPEN):
                self._state, self._held = "thinking", start.removeprefix(_OPEN)
            elif _OPEN.startswith(start):
                return pieces
            else:
                answer, self._held, self._state = self._held, "", "answering"
                return [*pieces, Delta("text", answer)]
