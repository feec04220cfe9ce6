"""Cuts a file's text into passages. None crosses a page, and together they are the whole text."""

import re
from collections.abc import Iterable, Iterator
from math import ceil
from typing import NamedTuple

from threads.attachments.extraction.extract import ODP, PAGE_MARK, PDF, PPTX

PASSAGE_BYTES = 1_200
"""As UTF-8, which evens out scripts. About as much as a small embedding model reads."""
HEADING_CHARACTERS = 300
TOP_ROWS = 10

_SHEET = re.compile(r"^(?=\[Sheet: .*\]$)", re.MULTILINE)
_BREAKS = [
    re.compile(pattern)
    for pattern in (r"\n\s*\n|\|\n", r"[.!?:。！？]\n", r"[.!?][\"”’)]?\s|[。！？]", r"\n", r"\s")
]
_FIELD = re.compile(r'"[^"]+"|[^\s,;|][^\t,;|]*')
_ROW = re.compile(r"^\|.*\|\n", re.MULTILINE)


class Passage(NamedTuple):
    page: int | None
    heading: str
    """The header of the table in which it begins."""
    text: str

    @property
    def shown(self) -> str:
        return f"{self.heading}{self.text}".strip()


def split(text: str, media_type: str, name: str) -> Iterator[Passage]:
    if media_type in (PDF, PPTX, ODP):
        _before, *marked = PAGE_MARK.split(text)
        for number, page in zip(marked[::2], marked[1::2], strict=True):
            yield from _section(page, int(number))
    elif name.lower().endswith((".csv", ".tsv")):
        heading = _heading(_header(text[:PASSAGE_BYTES].splitlines()))
        for number, piece in enumerate(_pieces(text, _BREAKS[-2:])):
            yield Passage(None, heading * bool(number), piece)
    else:
        for sheet in filter(None, _SHEET.split(text)):
            yield from _section(sheet, None)


def joined(passages: Iterable[Passage], media_type: str) -> Iterator[str]:
    page = None
    for passage in passages:
        if passage.page != page:
            yield f"[{'Page' if media_type == PDF else 'Slide'} {(page := passage.page)}]\n"
        yield passage.text


def _section(text: str, page: int | None) -> Iterator[Passage]:
    sheet = _heading(text.partition("\n")[0]) if _SHEET.match(text) else ""
    top_rows: list[str] = []
    for piece in _pieces(text, _BREAKS):
        yield Passage(
            page, sheet + _heading(_header(top_rows)) if top_rows and piece.startswith("|") else "", piece
        )
        for line in piece.splitlines(keepends=True):
            top_rows = [*top_rows, line.rstrip()][:TOP_ROWS] if _ROW.match(line) else []


def _header(rows: list[str]) -> str:
    """The first that is mostly filled. A title, or remarks on the export, may stand above it."""
    filled = {row: len(_FIELD.findall(row)) for row in rows[:TOP_ROWS]}
    return next((row for row, count in filled.items() if 2 * count > max(filled.values())), "")


def _heading(line: str) -> str:
    return f"{line[:HEADING_CHARACTERS]}{'…' * (len(line) > HEADING_CHARACTERS)}\n"


def _pieces(text: str, breaks: list[re.Pattern[str]]) -> Iterator[str]:
    """Of even length, each ending at the strongest break that is near."""
    start = 0
    while start < len(text):
        ahead = text[start : start + PASSAGE_BYTES]
        most = PASSAGE_BYTES * len(ahead) // len(ahead.encode())
        end = len(text)
        if (left := end - start) > most:
            aim, end = start + left // ceil(left / most), start + most
            for pattern in breaks:
                if found := [each.end() for each in pattern.finditer(text, aim - most // 4, end)]:
                    end = min(found, key=lambda at: abs(at - aim))
                    break
        yield text[start:end]
        start = end
