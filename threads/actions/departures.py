"""Deletes an account in short transactions, which any process takes up again after a kill."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import transaction
from django.utils import timezone

from threads.actions.dependents import BATCH, clear_dependents
from threads.actions.heirs import heir_among
from threads.actions.roles import in_project, settle
from threads.actions.threads import mark_deleted
from threads.log import events
from threads.log.change import Change, changing
from threads.log.transactions import writing
from threads.models import Departure, Member, Message, Role, Thread
from threads.refusals import NotFound
from threads.signals import user_leaving, user_left, work_left

STEPS_AT_ONCE = 50
"""So many transactions follow the commit, which is all of a small account. The tick does the rest."""


def begin_departure(user: AbstractBaseUser) -> None:
    """Call it in the transaction that deactivates the account."""
    Departure.objects.get_or_create(user_id=user.pk)
    transaction.on_commit(partial(_first_steps, user), robust=True)


def departing() -> Iterator[None]:
    """Finish one departure, with a pause after each transaction."""
    if departure := Departure.objects.select_related("user").first():
        yield from _depart(departure.user)


def leave_all_threads(instance: AbstractBaseUser, **signal: Any) -> None:
    """Before a user is deleted: their private threads go, and shared ones pass to another member."""
    list(_leave(instance))


def _first_steps(user: AbstractBaseUser) -> None:
    list(islice(_depart(user), STEPS_AT_ONCE))
    work_left.send(Departure)


def _depart(user: AbstractBaseUser) -> Iterator[None]:
    yield from _leave(user)
    while clear_dependents(user):
        yield
    with writing():
        # The lock makes one process the one that deletes it.
        if Departure.objects.select_for_update().filter(user_id=user.pk).exists():
            type(user)._base_manager.get(pk=user.pk).delete()
    yield


def _leave(user: AbstractBaseUser) -> Iterator[None]:
    user_leaving.send(type(user), user=user)
    places = Member.objects.filter(user_id=user.pk, thread__parent=None)
    places = places.exclude(thread__in=Thread.objects.filter(deleted_at__lte=timezone.now()))
    for thread_id in list(places.values_list("thread_id", flat=True)):
        with suppress(NotFound), changing(thread_id, deleted_too=True) as change:
            _hand_over(change, user)
        yield
    user_left.send(type(user), user=user)
    written = Message.objects.filter(author_id=user.pk, thread__deleted_at=None)
    for thread_id in list(written.values_list("thread_id", flat=True).distinct()):
        while _disown_prompts(thread_id, user):
            yield


def _hand_over(change: Change, leaver: AbstractBaseUser) -> None:
    """To someone in the thread's project, if it can be. In the trash, only to whoever owns it already."""
    thread = change.thread
    others = thread.members.exclude(user_id=leaver.pk)
    if thread.deleted_at:
        others = others.filter(role=Role.OWNER)
    inside = others.filter(id__in=in_project(thread))
    heirs = inside if inside.exists() else others
    if (heir := heir_among(heirs)) is None:
        mark_deleted(change)
        return
    if not heirs.filter(direct_role=Role.OWNER).exists():
        heirs.filter(user=heir).update(direct_role=Role.OWNER)
    thread.members.filter(user_id=leaver.pk).update(direct_role="")
    settle(change)


def _disown_prompts(thread_id: UUID, user: AbstractBaseUser) -> bool:
    """A batch of messages lose their author. After the last, viewers get a new snapshot."""
    written = Message.objects.filter(author_id=user.pk, thread=thread_id)
    with suppress(NotFound), changing(thread_id) as change:
        count = Message.objects.filter(id__in=written.values("id")[:BATCH]).update(author=None)
        if count and not written.exists():
            change.emit(events.BranchChanged())
        return bool(count)
    return False
