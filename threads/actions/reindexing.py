"""Adds the words that an entry lacks: those of a long text, of files, and what an older version passed over.

The reading is done under no lock, and each write is short. What doesn't fit into an entry goes into pieces.
A piece's `source` follows from its words, so work that is taken up again stores nothing twice.
"""

from collections.abc import Iterator
from itertools import chain
from uuid import UUID, uuid5

from django.db.models import QuerySet

from threads.log.transactions import writing
from threads.models import SearchEntry
from threads.search.files import files_in
from threads.search.indexing import own_text
from threads.search.terms import Field, term
from threads.search.words import stretches, words_and_numbers_in

BATCH = 50
PIECE_BYTES = 24_000
"""About the most that one transaction adds to the index."""
MESSAGE_BYTES = 3_000_000


def completing(thread_id: UUID | None = None) -> Iterator[None]:
    """Complete a batch, the latest first, with a pause after each transaction."""
    due = SearchEntry.objects.filter(whole=None, **({"thread": thread_id} if thread_id else {}))
    done: list[tuple[SearchEntry, str]] = []
    for entry_id in list(due.order_by("-id").values_list("id", flat=True)[:BATCH]):
        if (entry := due.select_related("thread", "message").filter(id=entry_id).first()) is None:
            continue
        if entry.message is None and entry.source != entry.thread_id:
            with writing():
                due.filter(id=entry.id, message=None).delete()
            yield
            continue
        pieces = _missing(entry)
        if len(first := next(pieces, "")) and len(f"{entry.terms} {first}".encode()) >= PIECE_BYTES:
            if done:
                break
            yield from _add_pieces(entry, chain([first], pieces))
            return
        done.append((entry, f"{entry.terms} {first}".strip()))
        if sum(len(terms.encode()) for _, terms in done) > PIECE_BYTES:
            break
    if done:
        with writing():
            stored = [_lock(entry) and _row(entry).update(terms=terms, whole=True) for entry, terms in done]
        if any(stored):
            yield


def _add_pieces(entry: SearchEntry, pieces: Iterator[str]) -> Iterator[None]:
    for terms in pieces:
        piece = SearchEntry(
            source=uuid5(entry.source, terms),
            thread=entry.thread,
            message=entry.message,
            shelf=entry.shelf,
            terms=terms,
            whole=True,
        )
        with writing():
            if not _lock(entry):
                return
            SearchEntry.objects.bulk_create(
                [piece], update_conflicts=True, unique_fields=["source"], update_fields=["message", "whole"]
            )
        yield
    with writing():
        if _lock(entry):
            _row(entry).update(whole=True)
    yield


def _row(entry: SearchEntry) -> QuerySet[SearchEntry]:
    return SearchEntry.objects.filter(id=entry.id)


def _lock(entry: SearchEntry) -> bool:
    """False if it has changed since it was read, or is being written just now. A later batch takes it."""
    free = _row(entry).select_for_update(skip_locked=True).filter(whole=None)
    if free.values_list("terms", flat=True).first() != entry.terms:
        return False
    return entry.message is None or _row(entry).filter(message__seq=entry.message.seq).exists()


def _missing(entry: SearchEntry) -> Iterator[str]:
    """The terms that it lacks, a piece at a time. No more text is read than has been asked for."""
    field = Field.MESSAGE if entry.message else Field.TITLE
    seen, total = set(entry.terms.split(" ")), len(entry.terms.encode())
    piece, size = list[str](), 0
    for word in chain.from_iterable(map(words_and_numbers_in, _text(entry))):
        if (spelled := term(entry.shelf, field, word)) in seen:
            continue
        seen.add(spelled)
        piece.append(spelled)
        if (size := size + len(spelled.encode()) + 1) > PIECE_BYTES:
            yield " ".join(piece)
            if (total := total + size) >= MESSAGE_BYTES:
                return
            piece, size = [], 0
    if piece:
        yield " ".join(piece)


def _text(entry: SearchEntry) -> Iterator[str]:
    if entry.message is None:
        yield entry.thread.title
        return
    yield from own_text(entry.message)
    for _, text in files_in(entry.message):
        yield from stretches(text)
