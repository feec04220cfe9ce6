"""Removes the rows of deleted threads, in short batches."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db.models import TextField
from django.db.models.functions import Cast, Length
from django.utils import timezone

from threads.actions.dependents import clear_dependents
from threads.log.transactions import writing
from threads.models import SearchEntry, Thread
from threads.models.prepared import Prepared

KEEP_DELETED = timedelta(minutes=1)
PURGE_BATCH = 500
TERM_CHARACTERS = 20_000
"""Taking a word out of the index costs as much as putting it in."""
TEXT_CHARACTERS = 2_000_000

# Children first: a cascade would take all their rows in one transaction.
_deleted_before = Prepared(
    lambda moment: Thread.objects.filter(deleted_at__lt=moment, children=None).order_by("deleted_at")[:1]
)


def purge_deleted() -> bool:
    """Remove one short batch of a deleted thread's rows. False when there is nothing to remove."""
    if (thread := _deleted_before.first(timezone.now() - KEEP_DELETED)) is None:
        return False
    tables: list[tuple[Any, str, str, int]] = [
        (thread.events.order_by("seq"), "seq", "frame", TEXT_CHARACTERS),
        (SearchEntry.objects.filter(thread=thread).order_by("id"), "id", "terms", TERM_CHARACTERS),
        (thread.messages.all(), "id", "parts", TEXT_CHARACTERS),
    ]
    for rows, key, column, room in tables:
        sizes = rows.values_list(key, Length(Cast(column, TextField())))[:PURGE_BATCH]
        if keys := _that_fit(sizes, room):
            with writing():
                rows.filter(**{f"{key}__in": keys}).only(key).delete()
            return True
    if not clear_dependents(thread):
        with writing():
            thread.delete()
    return True


def _that_fit(sizes: Iterable[tuple[object, int]], room: int) -> list[object]:
    """The first is taken whatever its size."""
    keys: list[object] = []
    for key, size in sizes:
        if (room := room - size) < 0 and keys:
            break
        keys.append(key)
    return keys
