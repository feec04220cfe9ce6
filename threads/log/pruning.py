"""Events are for catching up. Once old, and folded into their messages' rows, they go."""

from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from threads.log.transactions import writing
from threads.models import Event, Message

KEEP_EVENTS = timedelta(minutes=10)
BATCH = 2_000


def prune_events() -> int:
    """Delete one short batch, as a prefix of each thread's log, and return its size."""
    unfinished = Message.objects.streaming().filter(thread_id=OuterRef("thread_id"), seq__lt=OuterRef("seq"))
    old = Event.objects.filter(~Exists(unfinished), created_at__lt=timezone.now() - KEEP_EVENTS)
    through = dict(sorted(old.order_by("created_at").values_list("thread_id", "seq")[:BATCH]))
    pruned = 0
    for thread_id, seq in through.items():
        with writing():
            pruned += Event.objects.filter(thread_id=thread_id, seq__lte=seq).delete()[0]
    return pruned
