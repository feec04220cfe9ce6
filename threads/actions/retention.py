"""Deletes the threads that have been quiet for longer than the site keeps them, in the trash or not."""

from contextlib import suppress
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from threads.actions.threads import mark_deleted
from threads.conf import conf
from threads.log.change import changing
from threads.models import Thread
from threads.refusals import NotFound

BATCH = 20
LONGEST_DAYS = 365_000
"""Much more would reach back before the year 1."""


def expire_threads() -> bool:
    """Delete one short batch. False when none was due. A subagent's thread goes with its parent."""
    if not (days := conf.AGENTSITE_RETENTION_DAYS):
        return False
    limit = timezone.now() - timedelta(days=min(days, LONGEST_DAYS))
    quiet = Thread.objects.filter(Q(active_at__lt=limit) | Q(active_at=None, created_at__lt=limit))
    due = quiet.kept().filter(parent=None, wakes_at=None).exclude(status=Thread.Status.BUSY)
    ids = list(due.values_list("id", flat=True)[:BATCH])
    for thread_id in ids:
        with suppress(NotFound), changing(thread_id, deleted_too=True) as change:
            if due.filter(id=thread_id).exists():  # A prompt may have got the lock first.
                mark_deleted(change)
    return bool(ids)
