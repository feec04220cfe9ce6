"""Events are for catching up. Once old, and folded into their messages' rows, they go."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Exists, Func, IntegerField, OuterRef
from django.utils import timezone

from threads.log.transactions import writing
from threads.models import Event, Message
from threads.models.prepared import Prepared

KEEP_EVENTS = timedelta(minutes=10)
BATCH = 2_000
BATCH_BYTES = 2_000_000
MEASURED_AT_ONCE = 250

_any_before = Prepared(lambda moment: Event.objects.filter(created_at__lt=moment).values_list("seq")[:1])


class _Bytes(Func):
    function = "OCTET_LENGTH"
    output_field = IntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="LENGTH(CAST(%(expressions)s AS BLOB))", **context)


def prune_events() -> int:
    """Delete one short batch, as a prefix of each thread's log, and return its size."""
    pruned = 0
    for thread_id, seq in dict(sorted(_batch())).items():
        with writing():
            pruned += Event.objects.filter(thread_id=thread_id, seq__lte=seq).delete()[0]
    return pruned


def _batch() -> Iterator[tuple[UUID, int]]:
    """The oldest events, up to a number and up to a size."""
    if not _any_before(kept_from := timezone.now() - KEEP_EVENTS):
        return
    unfinished = Message.objects.streaming().filter(thread_id=OuterRef("thread_id"), seq__lte=OuterRef("seq"))
    old = Event.objects.filter(~Exists(unfinished), created_at__lt=kept_from)
    sized = old.order_by("created_at", "seq").values_list("thread_id", "seq", _Bytes("frame"))
    total = 0
    for start in range(0, BATCH, MEASURED_AT_ONCE):
        rows = list(sized[start : min(start + MEASURED_AT_ONCE, BATCH)])
        for thread_id, seq, size in rows:
            yield thread_id, seq
            if (total := total + size) >= BATCH_BYTES:
                return
        if len(rows) < MEASURED_AT_ONCE:
            return
