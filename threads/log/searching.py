"""A search: what the index holds, and the answers that are still streaming, at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from uuid import UUID

from django.db.models import QuerySet

from threads.log.overlay import overlay
from threads.log.shapes import Shape
from threads.log.transactions import reading
from threads.models import Message, SearchEntry, Thread, Turn
from threads.search.files import files_in
from threads.search.indexing import written_text
from threads.search.lookup import Scope, messages_holding
from threads.search.ranking import Ranked, rank
from threads.search.snippets import Segment, snippet
from threads.search.terms import Field
from threads.search.words import Query, words_and_numbers_in
from threads.users import UserId

MAX_STREAMING = 100
MAX_IDS = 2_000


@dataclass(frozen=True, slots=True)
class Match:
    thread: Thread
    message: Message | None
    """None where the title matched."""
    snippet: list[Segment]
    file: str | None = None
    """The name of the message's file that the snippet is from."""

    def shape(self) -> Shape:
        return {
            "message": str(self.message.id) if self.message else None,
            "position": self.message.position if self.message else None,
            "snippet": self.snippet,
        } | ({"file": self.file} if self.file else {})


def find(
    threads: QuerySet[Thread], text: str, limit: int, offset: int = 0, *, reader: UserId | None = None
) -> list[Match]:
    """Those of `threads` that hold every word of `text`, best first, each once.

    With a `reader`, who is a member of them all, the threads that they began cost nothing unless they match.
    """
    queries = Query.readings(text)
    with reading():
        ranked, streaming = _search(threads, Scope(threads, reader), queries, offset + limit)
        page = ranked[offset:]
        entries = SearchEntry.objects.select_related("thread", "message").defer("terms")
        shown = entries.in_bulk([entry_id for _, entry_id in page if entry_id])
    matches = []
    for thread_id, entry_id in page:
        message = shown[entry_id].message if entry_id else streaming[thread_id]
        thread = (shown[entry_id] if entry_id else streaming[thread_id]).thread
        matches.append(_match(thread, message, queries))
    return matches


def find_within(thread: Thread, text: str, limit: int, offset: int = 0) -> tuple[list[Match], int]:
    """A page of one thread's matching messages, the latest first, and how many there are.

    Where no message holds every word, those that hold any of them match.
    """
    if not (queries := Query.readings(text)):
        return [], 0
    with reading():
        answers = {answer.id: overlay(answer) for answer in thread.messages.streaming()}
        unindexed = {id: set(words_and_numbers_in(written_text(one.parts))) for id, one in answers.items()}
        each = list(dict.fromkeys(word for query in queries for word in query.each()))
        held = messages_holding(thread, each)
        for wanted in (queries, each):
            needed = [set(query.each()) for query in wanted]
            ids = [id for id, words in unindexed.items() if any(query.matches(words) for query in wanted)]
            ids += [id for id, words in held.items() if any(map(words.issuperset, needed))]
            if ids:
                break
        page = ids[offset : offset + limit]
        messages = Message.objects.in_bulk(page) | answers
    return [_match(thread, messages[id], queries) for id in page], len(ids)


def find_ids(text: str) -> list[UUID]:
    """The best of all the site's threads."""
    with reading():
        ranked, _ = _search(Thread.objects.all(), Scope(None), Query.readings(text), MAX_IDS)
        return [thread_id for thread_id, _ in ranked]


def find_ids_by_title(text: str) -> list[UUID]:
    """Of all the site's threads: by its title's words, and for the latest threads by any part of it."""
    with reading():
        latest = Thread.objects.order_by("-created_at").values("id")[:MAX_IDS]
        ids = list(Thread.objects.filter(id__in=latest, title__icontains=text).values_list("id", flat=True))
        scope = Scope(None)
        for query in Query.readings(text):
            ids += [UUID(hit.thread) for hit in islice(scope.look_up(query, Field.TITLE), MAX_IDS)]
        return ids


def _match(thread: Thread, message: Message | None, queries: Sequence[Query]) -> Match:
    """The snippet is from the message's own text, unless one of its files shows more of the words."""
    words = dict.fromkeys(word for query in queries for word in query.words)
    marked = Query(tuple(words), queries[0].prefix)

    def shown(match: Match) -> int:
        return len({segment["text"].casefold() for segment in match.snippet if segment["hit"]})

    best = Match(thread, message, snippet(written_text(message.parts) if message else thread.title, marked))
    if message and message.attachments and shown(best) < len(queries[-1].words):
        for name, text in files_in(message):
            others = (Match(thread, message, snippet(source, marked), name) for source in (text, name))
            best = max(best, *others, key=shown)
            if shown(best) >= len(queries[-1].words):
                break
    return best


def _search(
    threads: QuerySet[Thread], scope: Scope, queries: Sequence[Query], count: int
) -> tuple[list[Ranked], dict[UUID, Message]]:
    if not queries:
        return [], {}
    # `parent=None` or `deleted_at=None` would let SQLite start from those indexes, and visit every thread.
    threads = threads.exclude(deleted_at__isnull=False).exclude(parent__isnull=False)
    active = threads.filter(id__in=Turn.objects.active().values("thread_id")).order_by("-active_at")
    answers = Message.objects.streaming().filter(
        thread_id__in=list(active.values_list("id", flat=True)[:MAX_STREAMING])
    )
    streaming = {answer.thread_id: overlay(answer) for answer in answers.select_related("thread")}
    texts = {thread_id: written_text(answer.parts) for thread_id, answer in streaming.items()}
    best: dict[UUID, Ranked] = {}
    for query in queries:
        if len(best) < count:
            for ranked in rank(threads, scope, query, texts, count):
                best.setdefault(ranked.thread_id, ranked)
    return list(best.values())[:count], streaming
