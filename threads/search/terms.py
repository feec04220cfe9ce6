"""Words as the index holds them.

Every term starts with its thread's shelf: the number of the person who began the thread. A search opens only
the shelves of the threads that it may read, so a word that is common on the site costs it nothing extra.
"""

import re
from collections.abc import Iterable
from enum import StrEnum

from threads.search.words import words_in

ENTRY_BYTES = 800_000
"""PostgreSQL refuses a vector of a megabyte."""

_SYNTAX = re.compile(r"[^a-z0-9\x80-\U0010ffff]")


class Field(StrEnum):
    TITLE = "t"
    MESSAGE = "m"


def term(shelf: int | str, field: Field, word: str) -> str:
    """It holds no character that either database would split at or read as an operator."""
    plain = word if word.isalnum() else _SYNTAX.sub(lambda sign: f"_{ord(sign[0]):02x}", word)
    return f"{shelf}{field}{plain}"


def terms_of(shelf: int, field: Field, text: str) -> str:
    """What migration 0004 stores. `actions.reindexing` adds the rest."""
    return as_terms(shelf, field, words_in(text))


def as_terms(shelf: int, field: Field, words: Iterable[str]) -> str:
    """Each word once. No more of them are read than an entry holds."""
    terms: dict[str, str] = {}
    size = -1
    for word in words:
        if word not in terms:
            spelled = term(shelf, field, word)
            if (size := size + 1 + len(spelled.encode())) > ENTRY_BYTES:
                break
            terms[word] = spelled
    return " ".join(terms.values())
