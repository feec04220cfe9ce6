"""The stretch of a text that shows why it matched, as plain segments."""

import re
from typing import TypedDict

from threads.search.words import LETTER, MARKS, Query, fold, numbers_in

BEFORE = 40
LENGTH = 160

_PASSAGE = re.compile(r".{1,600}(?: |$)|.{1,600}")
_CHARACTER = re.compile(rf".[{MARKS}\u3099\u309a\uff9e\uff9f]*")
_LETTER = re.compile(LETTER)

Span = tuple[int, int]


class Segment(TypedDict):
    text: str
    hit: bool


def snippet(text: str, query: Query) -> list[Segment]:
    text = " ".join(text.split())
    spans = _best_spans(text, query)
    first = spans[0][0] if spans else 0
    start = max(0, first - BEFORE)
    if start and (space := text.find(" ", start, first)) >= 0:
        start = space + 1
    end = start + LENGTH
    pieces, at, lead = [], start, "…" if start else ""
    for left, right in spans:
        if left < end:
            pieces += [(lead + text[at:left], False), (text[left : min(right, end)], True)]
            at, lead = right, ""
    pieces.append((text[at:end] + ("…" if end < len(text) else ""), False))
    return [Segment(text=piece, hit=hit) for piece, hit in pieces if piece]


def _best_spans(text: str, query: Query) -> list[Span]:
    """Only a passage that looks promising is read letter by letter."""
    passages = []
    numeric = any(map(str.isdecimal, query.words))
    for passage in _PASSAGE.finditer(text):
        folded = fold(passage[0])
        folded = " ".join([folded, *(digits for digits, _ in numbers_in(folded))]) if numeric else folded
        if present := sum(word in folded for word in query.words):
            passages.append((-present, passage.start(), passage[0]))
    for _, offset, passage_text in sorted(passages)[:20]:
        if spans := _spans(passage_text, query):
            return [(offset + left, offset + right) for left, right in spans]
    return []


def _spans(text: str, query: Query) -> list[Span]:
    """Where the words are, in order, with neighbours joined."""
    if text.isascii():
        folded, origins = text.lower(), [(at, at + 1) for at in range(len(text))]
    else:
        characters = [(fold(character[0]), character.span()) for character in _CHARACTER.finditer(text)]
        folded = "".join(letters for letters, _ in characters)
        origins = [span for letters, span in characters for _ in letters]
    found = []
    for word in query.words:
        for match in re.finditer(re.escape(word), folded):
            left, right = match.span()
            if not _inside_word(folded, left) and (word == query.prefix or not _inside_word(folded, right)):
                found.append((origins[left][0], origins[right - 1][1]))
    for digits, (left, right) in numbers_in(folded):
        if digits in query.words or (query.prefix and digits.startswith(query.prefix)):
            found.append((origins[left][0], origins[right - 1][1]))
    spans: list[Span] = []
    for left, right in sorted(found):
        if spans and left <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(right, spans[-1][1]))
        else:
            spans.append((left, right))
    return spans


def _inside_word(text: str, at: int) -> bool:
    return bool(at and _LETTER.match(text, at - 1) and _LETTER.match(text, at))
