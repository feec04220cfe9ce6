"""Adds the words that an entry lacks: those of its files, and those that an older version passed over.

The reading is done under no lock, and each write is short.
"""

import re
from collections.abc import Iterator

from threads.log.transactions import writing
from threads.models import SearchEntry
from threads.search.files import files_in
from threads.search.indexing import own_words
from threads.search.terms import Field, as_terms
from threads.search.words import words_and_numbers_in

BATCH = 50
BATCH_CHARACTERS = 100_000
"""A batch ends early once it has this much to write."""

# A regular expression holds the interpreter until it is done, so a file is read in short stretches.
_STRETCH = re.compile(r".{1,10000}(?:\s(?![0-9])|\Z)|.{1,10000}\s|.{1,10000}", re.DOTALL)


def complete_entries() -> bool:
    """Complete a batch, the latest first. False when there is none."""
    due = SearchEntry.objects.filter(whole=None)
    done: list[tuple[SearchEntry, str]] = []
    for entry in due.select_related("thread", "message").order_by("-id")[:BATCH]:
        field = Field.MESSAGE if entry.message else Field.TITLE
        done.append((entry, as_terms(entry.shelf, field, _words(entry))))
        if sum(len(terms) for _, terms in done) > BATCH_CHARACTERS:
            break
    if not done:
        return False
    with writing():
        # An entry that is being written just now waits for a later batch, and one that has changed is kept.
        free = due.select_for_update(skip_locked=True).filter(id__in=[entry.id for entry, _ in done])
        stored = dict(free.values_list("id", "terms"))
        done = [(entry, terms) for entry, terms in done if stored.get(entry.id) == entry.terms]
        due.filter(id__in=[entry.id for entry, terms in done if terms == entry.terms]).update(whole=True)
        for entry, terms in done:
            if terms != entry.terms:
                due.filter(id=entry.id).update(terms=terms, whole=True)
    return bool(done)


def _words(entry: SearchEntry) -> Iterator[str]:
    if entry.message is None:
        yield from words_and_numbers_in(entry.thread.title)
        return
    yield from own_words(entry.message)
    for _, text in files_in(entry.message):
        for stretch in _STRETCH.finditer(text):
            yield from words_and_numbers_in(stretch[0])
