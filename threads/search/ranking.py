"""Which threads match, and in what order. Only as much is looked up as the caller reads."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import NamedTuple, TypeVar
from uuid import UUID

from django.db.models import QuerySet

from threads.models import Thread
from threads.search.lookup import Hit, Scope, holding
from threads.search.terms import Field
from threads.search.words import Query, words_in

T = TypeVar("T")

WINDOW = 500
"""How many matching entries are ranked against each other. The latest window comes first."""
CHECKED_AT_ONCE = 50


class Ranked(NamedTuple):
    thread_id: UUID
    entry_id: int | None
    """The entry to show, or None for the answer that is streaming."""


def rank(
    threads: QuerySet[Thread], reader: int | None, query: Query, streaming: Mapping[UUID, str], count: int
) -> list[Ranked]:
    """The best `count` of `threads`."""
    unindexed = {thread_id: set(words_in(text)) for thread_id, text in streaming.items()}
    candidates = _candidates(Scope(threads, reader), query, unindexed)
    best: list[Ranked] = []
    size = count
    while len(best) < count and (batch := list(islice(candidates, min(size, WINDOW)))):
        among = set(
            threads.filter(id__in=[ranked.thread_id for ranked in batch]).values_list("id", flat=True)
        )
        best += [ranked for ranked in batch if ranked.thread_id in among]
        size *= 2
    return best[:count]


def _candidates(scope: Scope, query: Query, unindexed: Mapping[UUID, set[str]]) -> Iterator[Ranked]:
    """Best first: by title, streaming, by whole words in one message, by a prefix, and by spread words."""
    seen: set[UUID] = set()
    groups = [
        _by_thread(scope.look_up(query, Field.TITLE)),
        _streaming(query, unindexed),
        _by_thread(scope.look_up(Query(query.words), Field.MESSAGE)),
    ]
    if query.prefix:
        groups.append(_by_thread(scope.look_up(query, Field.MESSAGE)))
    if len(query.words) > 1:
        groups.append(_spread(scope, query.each(), unindexed, seen))
    return _unseen(chain.from_iterable(groups), seen)


def _by_thread(hits: Iterable[Hit]) -> Iterator[Ranked]:
    """Within each window, more matching entries come first, and then later ones."""
    for window in _batches(hits, WINDOW):
        latest = {thread: entry_id for entry_id, thread in reversed(window)}
        for thread, _number in Counter(thread for _, thread in window).most_common():
            yield Ranked(UUID(thread), latest[thread])


def _streaming(query: Query, unindexed: Mapping[UUID, set[str]]) -> Iterator[Ranked]:
    return (Ranked(id, None) for id in sorted(unindexed, reverse=True) if query.matches(unindexed[id]))


def _spread(
    scope: Scope, words: list[Query], unindexed: Mapping[UUID, set[str]], seen: set[UUID]
) -> Iterator[Ranked]:
    """Threads that have each word somewhere: those of the rarest word, checked for the others."""
    lookups = {word: scope.look_up(word, *Field) for word in words}
    latest = {word: list(islice(hits, WINDOW)) for word, hits in lookups.items()}
    rarest, *others = sorted(words, key=lambda word: (len(latest[word]), -len(word.words[0])))
    known = {
        word: {ranked.thread_id for ranked in chain(_by_thread(latest[word]), _streaming(word, unindexed))}
        for word in others
    }
    candidates = chain(_by_thread(chain(latest[rarest], lookups[rarest])), _streaming(rarest, unindexed))
    for batch in _batches(_unseen(candidates, set(seen)), CHECKED_AT_ONCE):
        left = {ranked.thread_id for ranked in batch}
        for word in others:
            doubtful = left - known[word] if len(latest[word]) == WINDOW else set()
            left &= known[word] | holding(doubtful, word) if doubtful else known[word]
        yield from (ranked for ranked in batch if ranked.thread_id in left)


def _unseen(candidates: Iterable[Ranked], seen: set[UUID]) -> Iterator[Ranked]:
    for ranked in candidates:
        if ranked.thread_id not in seen:
            seen.add(ranked.thread_id)
            yield ranked


def _batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
