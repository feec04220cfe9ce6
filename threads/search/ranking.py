"""Which threads match, and in what order."""

from collections.abc import Mapping
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from threads.models import Thread
from threads.search.lookup import WINDOW, Hits, Scope
from threads.search.terms import Field
from threads.search.words import Query, words_in


class Ranked(NamedTuple):
    thread_id: UUID
    entry_id: int | None
    """The entry to show, or None for the answer that is streaming."""


def rank(threads: QuerySet[Thread], query: Query, streaming: Mapping[UUID, str]) -> list[Ranked]:
    """Best first: by title, by whole words in one message, by a prefix, and by words spread over the thread.

    Within each of those, more matching messages come first, and then later ones.
    """
    scope = Scope(threads)
    unindexed = {thread_id: set(words_in(text)) for thread_id, text in streaming.items()}
    ranked: dict[UUID, int | None] = {}

    def add(found: Mapping[UUID, Hits]) -> None:
        for thread_id in sorted(found, key=found.__getitem__, reverse=True):
            ranked.setdefault(thread_id, found[thread_id].latest)

    def add_streaming(thread_ids: set[UUID]) -> None:
        for thread_id in sorted(thread_ids, reverse=True):
            ranked.setdefault(thread_id, None)

    def streams_with(wanted: Query) -> set[UUID]:
        return {thread_id for thread_id, words in unindexed.items() if wanted.matches(words)}

    add(scope.look_up(Field.TITLE, query))
    add_streaming(streams_with(query))
    add(whole := scope.look_up(Field.MESSAGE, Query(query.words)))
    if sum(hits.number for hits in whole.values()) < WINDOW:
        if query.prefix:
            add(scope.look_up(Field.MESSAGE, query))
        if len(query.words) > 1:
            add(_spread(scope, threads, [(word, streams_with(word)) for word in query.each()]))
    return [Ranked(*item) for item in ranked.items()]


def _spread(
    scope: Scope, threads: QuerySet[Thread], words: list[tuple[Query, set[UUID]]]
) -> dict[UUID, Hits]:
    """Threads that have each word somewhere. The longest word, likely the rarest, narrows the field first."""
    shown: dict[UUID, Hits] = {}
    left: set[UUID] = set()
    for word, streams in sorted(words, key=lambda pair: -len(pair[0].words[0])):
        found = scope.look_up(Field.TITLE, word) | scope.look_up(Field.MESSAGE, word)
        if not (left := (found.keys() | streams) & left if left else found.keys() | streams):
            break
        shown = found | shown
        scope = Scope(threads.filter(id__in=left))
    return {thread_id: shown[thread_id] for thread_id in left & shown.keys()}
