"""Which threads match, and in what order. Only as much is looked up as the caller reads."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import NamedTuple, TypeVar
from uuid import UUID

from django.db.models import QuerySet

from threads.models import Thread
from threads.search.lookup import Hit, Scope, hits_holding, threads_holding
from threads.search.terms import Field
from threads.search.words import Query, words_and_numbers_in

T = TypeVar("T")

WINDOW = 500
"""How many matching entries are ranked against each other. The latest window comes first."""
CHECKED_AT_ONCE = 50
"""How many threads or entries are read to see if they hold a word, in place of asking the index."""


class Ranked(NamedTuple):
    thread_id: UUID
    entry_id: int | None
    """The entry to show, or None for the answer that is streaming."""


def rank(
    threads: QuerySet[Thread], scope: Scope, query: Query, streaming: Mapping[UUID, str], count: int
) -> list[Ranked]:
    """The best `count` of `threads`."""
    unindexed = {thread_id: set(words_and_numbers_in(text)) for thread_id, text in streaming.items()}
    candidates = _candidates(scope, query, unindexed)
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
        groups.append(_by_thread(_by_prefix(scope, query)))
    if len(query.words) > 1:
        groups.append(_spread(scope, query.each(), unindexed, seen))
    return _unseen(chain.from_iterable(groups), seen)


def _by_thread(hits: Iterable[Hit]) -> Iterator[Ranked]:
    """Within each window, more matching entries come first, and then later ones."""
    for window in _batches(hits, WINDOW):
        latest = {thread: entry_id for entry_id, thread in reversed(window)}
        for thread, _number in Counter(thread for _, thread in window).most_common():
            yield Ranked(UUID(thread), latest[thread])


def _by_prefix(scope: Scope, query: Query) -> Iterator[Hit]:
    """The index answers a prefix by gathering all its matches, which rare other words make needless."""
    if others := tuple(word for word in query.words if word != query.prefix):
        hits = list(islice(scope.look_up(Query(others), Field.MESSAGE), CHECKED_AT_ONCE))
        if len(hits) < CHECKED_AT_ONCE:
            yield from hits_holding(hits, next(word for word in query.each() if word.prefix))
            return
    yield from scope.look_up(query, Field.MESSAGE)


def _streaming(query: Query, unindexed: Mapping[UUID, set[str]]) -> Iterator[Ranked]:
    return (Ranked(id, None) for id in sorted(unindexed, reverse=True) if query.matches(unindexed[id]))


def _spread(
    scope: Scope, words: list[Query], unindexed: Mapping[UUID, set[str]], seen: set[UUID]
) -> Iterator[Ranked]:
    """Threads that have each word somewhere: those of the rarest word, checked for the others."""
    latest: dict[Query, list[Hit]] = {}
    for word in words:
        latest[word] = _window(scope, word)
        if not latest[word] and not any(map(word.matches, unindexed.values())):
            return
    rarest, *others = sorted(words, key=lambda word: (len(latest[word]), -len(word.words[0])))
    known = {
        word: {ranked.thread_id for ranked in chain(_by_thread(latest[word]), _streaming(word, unindexed))}
        for word in others
    }
    hits = latest[rarest] if len(latest[rarest]) < WINDOW else scope.look_up(rarest, *Field)
    candidates = _unseen(chain(_by_thread(hits), _streaming(rarest, unindexed)), set(seen))
    for batch in _batches(candidates, CHECKED_AT_ONCE):
        left = {ranked.thread_id for ranked in batch}
        for word in others:
            doubtful = left - known[word] if len(latest[word]) == WINDOW else set()
            left = (left & known[word]) | (threads_holding(doubtful, word) if doubtful else set())
        yield from (ranked for ranked in batch if ranked.thread_id in left)


def _window(scope: Scope, word: Query) -> list[Hit]:
    """All of a word's hits, or else a full window of them."""
    hits = list(islice(scope.look_up(Query(word.words), *Field), WINDOW))
    return list(islice(scope.look_up(word, *Field), WINDOW)) if word.prefix and len(hits) < WINDOW else hits


def _unseen(candidates: Iterable[Ranked], seen: set[UUID]) -> Iterator[Ranked]:
    for ranked in candidates:
        if ranked.thread_id not in seen:
            seen.add(ranked.thread_id)
            yield ranked


def _batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
