"""The same events for many threads, in a fixed number of statements."""

from collections.abc import Sequence
from functools import partial

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from threads.log.events import ThreadEvent
from threads.log.frames import Commit, committed
from threads.models import Event, Thread


def emit_to_all(threads: QuerySet[Thread], *news: ThreadEvent) -> None:
    """Lock the threads and add to their logs. Call it in the transaction that changes their rows."""
    locked = threads.select_for_update(no_key=True, of=["self"]).order_by("id")
    if not (heads := list(locked.values_list("id", "seq", "generation"))):
        return
    now, rows, commits = timezone.now(), list[Event](), list[Commit]()
    for id, head, generation in heads:
        frames = [event.frame(id, seq) for seq, event in enumerate(news, head + 1)]
        rows += [
            Event(thread_id=id, seq=seq or 0, type=type, frame=text, created_at=now)
            for seq, type, text in frames
        ]
        commits.append(Commit(str(id), generation, frames))
    Thread.objects.filter(id__in=[id for id, _, _ in heads]).update(seq=F("seq") + len(news))
    Event.objects.bulk_create(rows)
    transaction.on_commit(partial(_announce, commits))


def _announce(commits: Sequence[Commit]) -> None:
    for commit in commits:
        committed.send(Thread, commit=commit)
