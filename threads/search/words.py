"""Cuts text into words. Doing it here makes both databases agree on what a word is."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from sessions_core.text import storable

WORD_LENGTH = 40
QUERY_LENGTH = 500
QUERY_WORDS = 12
STRETCH = 2_000

MARKS = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c).startswith("M"))
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
    "\u3005\u3041-\u30fa\u30fc-\u30ff\uac00-\ud7a3"  # Kana, Hangul
    "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U000323af"  # Han
)
LETTER = rf"(?:[a-z0-9]+|[^\W_{UNSPACED}]|(?![{UNSPACED}])[{MARKS}])"
"""The first choice is only a short cut."""

_WORD = re.compile(rf"([{UNSPACED}]+)|({LETTER}+)((?:\+\+|#)(?!\w))?")
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u00ad\ufe0f]")
_SYMBOL = re.compile(r"[^\w\s]|_")
_GROUPED = [
    re.compile(
        rf"(?<![0-9])[1-9][0-9]{{0,2}}({sign})(?:[0-9]{{2}}\1){{0,4}}[0-9]{{3}}(?:\1[0-9]{{3}})*(?![0-9])"
    )
    for sign in ("[,.'’_]", " ")
]
"""`1,250`, `1.250.000`, `1,25,000`. Spaces come apart, so that `3 120,000` isn't read only as `3 120`."""
_STRETCH = re.compile(
    rf".{{1,{STRETCH}}}(?:\s(?![0-9])|\Z)|.{{1,{STRETCH}}}(?:\s|([{UNSPACED}]))|.{{1,{STRETCH}}}\W|.{{1,{STRETCH}}}",
    re.DOTALL,
)
_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


def fold(text: str) -> str:
    """Without case, accents or width."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare.translate(_STROKES))


def words_in(text: str) -> list[str]:
    """Each thing that a text can be found by, once.

    Where a script has no spaces, those are its characters and their pairs. `c++` is also found as `c`.
    """
    folded = fold(storable(text))
    words = _symbols("".join(set(folded)))
    for run, word, ending in dict.fromkeys(_WORD.findall(folded)):
        words += [*run, *_pairs(run)] if run else [word[:WORD_LENGTH], (word + ending)[:WORD_LENGTH]]
    return list(dict.fromkeys(words))


def every_word_in(text: str) -> Iterator[str]:
    """As `words_and_numbers_in`, but each time that it occurs, and without symbols."""
    folded = fold(storable(text))
    for run, word, ending in _WORD.findall(folded):
        yield from (
            [*run, *_pairs(run)]
            if run
            else dict.fromkeys([word[:WORD_LENGTH], (word + ending)[:WORD_LENGTH]])
        )
    yield from (digits for digits, _span in numbers_in(folded))


def numbers_in(folded: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """The digits of each number that is written in groups, and where it stands."""
    for pattern in _GROUPED:
        for number in pattern.finditer(folded):
            yield number[0].replace(number[1], "")[:WORD_LENGTH], number.span()


def words_and_numbers_in(text: str) -> list[str]:
    """`1,250` is found as `1`, `250` and `1250`."""
    found: dict[str, None] = {}
    for stretch in stretches(text):
        numbers = (digits for digits, _ in numbers_in(fold(storable(stretch))))
        found |= dict.fromkeys([*words_in(stretch), *numbers])
    return list(found)


def stretches(text: str) -> Iterator[str]:
    """The text, cut between words: a regular expression holds the interpreter until it is done.

    In a script without spaces, two stretches share a character, so that no pair is lost.
    """
    start = 0
    while match := _STRETCH.match(text, start):
        yield match[0]
        start = match.end() - bool(match[1])


@dataclass(frozen=True, slots=True)
class Query:
    """Words that must all be there. Nothing that a person types is an operator."""

    words: tuple[str, ...]
    prefix: str | None = None
    """The one of them that may be the start of a longer word."""

    @classmethod
    def parse(cls, text: str) -> "Query":
        """Punctuation and emoji count only where there is nothing else."""
        folded = fold(storable(text[:QUERY_LENGTH]))
        words: list[str] = []
        prefix = None
        for run, word, ending in _WORD.findall(folded):
            words += (list(_pairs(run)) or [run]) if run else [(word + ending)[:WORD_LENGTH]]
            prefix = words[-1] if len(word) > 1 and not ending else None
        kept = tuple(dict.fromkeys(words or _symbols(folded)))[:QUERY_WORDS]
        return cls(kept, prefix if prefix in kept else None)

    @classmethod
    def readings(cls, text: str) -> list["Query"]:
        """As it was typed, and then with each grouped number as one word, if that differs."""
        joined = fold(storable(text[:QUERY_LENGTH]))
        for pattern in _GROUPED:
            joined = pattern.sub(lambda number: number[0].replace(number[1], ""), joined)
        return [query for query in dict.fromkeys(map(cls.parse, (text, joined))) if query.words]

    def each(self) -> list["Query"]:
        return [Query((word,), word if word == self.prefix else None) for word in self.words]

    def matches(self, words: set[str]) -> bool:
        return all(
            word in words or (word == self.prefix and any(other.startswith(word) for other in words))
            for word in self.words
        )


def _pairs(run: str) -> Iterator[str]:
    return map("".join, pairwise(run))


def _symbols(text: str) -> list[str]:
    return sorted(set(_SYMBOL.findall(text)))
