"""Hides the secrets that we gave a program, where it repeats them."""

import json
from collections.abc import Iterable
from urllib.parse import quote

from sessions_core.text import storable

HIDDEN = "[hidden]"
# Hiding a value such as "1" or "true" would shred ordinary results.
SHORTEST_SECRET = 6


class Scrubber:
    def __init__(self, secrets: Iterable[str]) -> None:
        spellings = {
            spelling
            for secret in secrets
            if len(secret) >= SHORTEST_SECRET
            for spelling in (
                secret,
                quote(secret, safe=""),
                json.dumps(secret)[1:-1],
                json.dumps(secret, ensure_ascii=False)[1:-1],
            )
        }
        self._spellings = sorted(spellings, key=len, reverse=True)

    def __call__(self, text: str) -> str:
        """Make a program's text fit to be stored and shown."""
        for spelling in self._spellings:
            text = text.replace(spelling, HIDDEN)
        return storable(text)

    def split(self, text: str) -> tuple[str, str]:
        """Of a text that will go on: what can be shown now, and an end that may be the start of a secret."""
        text = self(text)
        longest = len(self._spellings[0]) if self._spellings else 0
        for start in range(max(len(text) - longest, 0), len(text)):
            if any(spelling.startswith(text[start:]) for spelling in self._spellings):
                return text[:start], text[start:]
        return text, ""
