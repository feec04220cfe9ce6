"""A thread's own life: made, named, deleted, purged."""

from datetime import timedelta
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils import timezone

from threads.actions.access import Actor, acting
from threads.actions.queue import cancel_active
from threads.actions.texts import clean_text
from threads.log.change import Change, changing
from threads.log.transactions import writing
from threads.models import Member, Role, Thread
from threads.models.thread import TITLE_LENGTH

KEEP_DELETED = timedelta(minutes=1)
PURGE_BATCH = 500


def create_thread(user: AbstractBaseUser, title: str = "") -> Member:
    title = clean_text(title, "title", TITLE_LENGTH, blank=True).strip()
    with writing():
        return Member.objects.create(
            thread=Thread.objects.create(title=title), user_id=user.pk, role=Role.OWNER
        )


def rename_thread(thread_id: UUID | str, actor: Actor, title: str) -> None:
    with acting(thread_id, actor, Role.EDITOR) as change:
        change.thread.title = clean_text(title, "title", TITLE_LENGTH).strip()


def offer_title(thread_id: UUID | str, title: str, made_from: UUID | str) -> None:
    """A generated title counts only while there is none, and its prompt is on the active branch."""
    with changing(thread_id) as change:
        if not change.thread.title and change.thread.messages.branch().filter(id=made_from).exists():
            change.thread.title = title[:TITLE_LENGTH]


def delete_thread(thread_id: UUID | str, actor: Actor) -> None:
    """The thread is gone for everyone at once. Its rows follow in short batches: see `purge_deleted`."""
    with acting(thread_id, actor, Role.OWNER) as change:
        mark_deleted(change)


def mark_deleted(change: Change) -> None:
    cancel_active(change)
    change.thread.deleted_at = timezone.now()
    change.emit("thread.deleted")


def purge_deleted() -> bool:
    """Remove one short batch of a deleted thread's rows. False when there is nothing to remove."""
    if (thread := Thread.objects.filter(deleted_at__lt=timezone.now() - KEEP_DELETED).first()) is None:
        return False
    with writing():
        if seqs := list(thread.events.order_by("seq").values_list("seq", flat=True)[:PURGE_BATCH]):
            thread.events.filter(seq__lte=seqs[-1]).delete()
            return True
        for rows in (thread.messages, thread.turns):
            if ids := list(rows.values_list("id", flat=True)[:PURGE_BATCH]):
                rows.filter(id__in=ids).delete()
                return True
        thread.delete()
    return True
