"""A search: what the index holds, and the answers that are still streaming, at one moment."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from threads.log.overlay import overlay
from threads.log.shapes import Shape
from threads.log.transactions import reading
from threads.models import Message, SearchEntry, Thread, Turn
from threads.search.indexing import written_text
from threads.search.ranking import Ranked, rank
from threads.search.snippets import Segment, snippet
from threads.search.words import Query

MAX_STREAMING = 100
MAX_IDS = 2_000


@dataclass(frozen=True, slots=True)
class Match:
    thread: Thread
    message: Message | None
    """None where the title matched."""
    snippet: list[Segment]

    def shape(self) -> Shape:
        return {
            "message": str(self.message.id) if self.message else None,
            "position": self.message.position if self.message else None,
            "snippet": self.snippet,
        }


def find(
    threads: QuerySet[Thread], text: str, limit: int, offset: int = 0, *, reader: int | None = None
) -> list[Match]:
    """Those of `threads` that hold every word of `text`, best first, each once.

    With a `reader`, who is a member of them all, the threads that they began cost nothing unless they match.
    """
    query = Query.parse(text)
    with reading():
        ranked, streaming = _search(threads, reader, query, offset + limit)
        page = ranked[offset:]
        entries = SearchEntry.objects.select_related("thread", "message").defer("terms")
        shown = entries.in_bulk([entry_id for _, entry_id in page if entry_id])
    matches = []
    for thread_id, entry_id in page:
        message = shown[entry_id].message if entry_id else streaming[thread_id]
        thread = (shown[entry_id] if entry_id else streaming[thread_id]).thread
        source = written_text(message.parts) if message else thread.title
        matches.append(Match(thread, message, snippet(source, query)))
    return matches


def find_ids(threads: QuerySet[Thread], text: str) -> list[UUID]:
    with reading():
        return [thread_id for thread_id, _ in _search(threads, None, Query.parse(text), MAX_IDS)[0]]


def _search(
    threads: QuerySet[Thread], reader: int | None, query: Query, count: int
) -> tuple[list[Ranked], dict[UUID, Message]]:
    if not query.words:
        return [], {}
    # `parent=None` or `deleted_at=None` would let SQLite start from those indexes, and visit every thread.
    threads = threads.exclude(deleted_at__isnull=False).exclude(parent__isnull=False)
    active = threads.filter(id__in=Turn.objects.active().values("thread_id")).order_by("-active_at")
    answers = Message.objects.streaming().filter(
        thread_id__in=list(active.values_list("id", flat=True)[:MAX_STREAMING])
    )
    streaming = {answer.thread_id: overlay(answer) for answer in answers.select_related("thread")}
    texts = {thread_id: written_text(answer.parts) for thread_id, answer in streaming.items()}
    return rank(threads, reader, query, texts, count), streaming
