"""The two ways out of the trash: back, or gone for good."""

from datetime import datetime
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser

from threads.actions.access import Actor, Authority, membership, require, update_access
from threads.actions.queue import start_next
from threads.actions.roles import settle
from threads.actions.threads import mark_deleted
from threads.log import events
from threads.log.broadcast import emit_to_all
from threads.log.change import Change, changing
from threads.log.transactions import writing
from threads.models import Member, Role, Thread
from threads.models.ids import parse_id
from threads.refusals import NotFound


def restore_thread(thread_id: UUID | str, user: AbstractBaseUser) -> Member:
    update_access(thread_id, user.pk)
    with writing():
        bring_back(thread_id, user)
        return membership(thread_id, user)


def bring_back(thread_id: UUID | str, actor: Actor) -> None:
    """Harmless for a thread that isn't deleted. The stopped turn stays stopped, and queued prompts go on."""
    place = Thread.objects.filter(id=parse_id(thread_id), parent=None, project__isnull=False)
    with writing():
        # The project's members must stay as they are until the thread is among those that it settles.
        list(place.select_related("project").select_for_update(no_key=True, of=["project"]))
        with changing(thread_id, deleted_too=True) as change:
            if deleted_at := change.thread.deleted_at:
                _require_trashed(change.thread)
                _revive(change, deleted_at)
                # Roles may have changed meanwhile, so the check comes second. A refusal rolls all back.
                settle(change)
            _require_owner(change.thread, actor)
            if deleted_at:
                start_next(change)


def delete_for_good(thread_id: UUID | str, actor: Actor) -> None:
    if not isinstance(actor, Authority):
        update_access(thread_id, actor.pk)
    with changing(thread_id, deleted_too=True) as change:
        _require_trashed(change.thread)
        _require_owner(change.thread, actor)
        mark_deleted(change)


def _require_trashed(thread: Thread) -> None:
    """The trash lets go a minute before the purge begins, so no thread comes back with rows missing."""
    if not Thread.objects.trashed().filter(id=thread.id).exists():
        raise NotFound


def _require_owner(thread: Thread, actor: Actor) -> None:
    if isinstance(actor, Authority):
        return
    if (member := thread.members.filter(user_id=actor.pk).first()) is None:
        raise NotFound
    require(member, Role.OWNER)


def _revive(change: Change, deleted_at: datetime) -> None:
    """With the subagents that went with it, but none that was deleted before."""
    change.thread.deleted_at = change.thread.trashed_at = None
    change.emit(events.ThreadRestored())
    below = Thread.objects.below(change.thread)
    ids = [id for id, moment in below.values_list("id", "deleted_at") if moment == deleted_at]
    emit_to_all(Thread.objects.filter(id__in=ids), events.ThreadRestored())
    Thread.objects.filter(id__in=ids).update(deleted_at=None)
