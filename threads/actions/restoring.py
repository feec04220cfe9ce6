"""Undoes a deletion."""

from contextlib import suppress
from datetime import datetime
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils import timezone

from threads.actions.access import membership, require
from threads.actions.queue import start_next
from threads.actions.sharing import settle
from threads.actions.threads import KEEP_DELETED
from threads.log.change import Change, changing
from threads.log.transactions import writing
from threads.models import Member, Project, Role, Thread
from threads.models.ids import parse_id
from threads.refusals import NotFound

UNDO_WITHIN = KEEP_DELETED / 2
"""Ends well before the purge begins, so that no thread comes back with rows missing."""


def restore_thread(thread_id: UUID | str, user: AbstractBaseUser) -> Member:
    """Harmless for a thread that isn't deleted. The stopped turn stays stopped, and queued prompts go on."""
    place = Thread.objects.filter(id=parse_id(thread_id), parent=None).values("project_id")
    with writing():
        # Held so that its members stay as they are until the thread is among those that it settles.
        list(Project.objects.filter(id__in=place).select_for_update(no_key=True))
        with changing(thread_id, deleted_too=True) as change:
            if deleted_at := change.thread.deleted_at:
                if change.thread.parent_id or deleted_at < timezone.now() - UNDO_WITHIN:
                    raise NotFound
                _revive(change, deleted_at)
                # Roles may have changed meanwhile, so the check comes second. A refusal rolls all back.
                settle(change)
            members = change.thread.members
            if (member := members.filter(user_id=user.pk).first()) is None:
                raise NotFound
            require(member, Role.OWNER)
            if not members.filter(direct_role=Role.OWNER).exists():
                members.filter(id=member.id).update(direct_role=Role.OWNER)
            if deleted_at:
                start_next(change)
        return membership(thread_id, user)


def _revive(change: Change, deleted_at: datetime) -> None:
    """With the subagents that went with it, but none that was deleted before."""
    change.thread.deleted_at = None
    change.emit("thread.restored")
    children = change.thread.children.filter(deleted_at=deleted_at)
    for child_id in list(children.order_by("id").values_list("id", flat=True)):
        with suppress(NotFound), changing(child_id, deleted_too=True) as child:
            _revive(child, deleted_at)
