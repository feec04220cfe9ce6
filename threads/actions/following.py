"""Keeps the members of threads true to the groups that those are shared with."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import Group
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.signals import m2m_changed, post_delete

from threads.actions.groups import behind
from threads.actions.revoking import STEPS_DOWN, at_least, revoke
from threads.actions.roles import JOINING_AT_ONCE, settle
from threads.log.change import changing
from threads.log.transactions import writing
from threads.models import Member, Role, Thread, ThreadGroup
from threads.refusals import NotFound
from threads.signals import group_left, work_left
from threads.users import UserId, group_places, has_groups

REVOKED_AT_ONCE = 5_000
"""A change that could end more roles than this reaches its threads one at a time."""


def following() -> Iterator[None]:
    """Visit each thread whose groups have changed, with a pause after each transaction."""
    for thread_id in behind(ThreadGroup.objects.all(), "thread"):
        if Thread.objects.kept().filter(id=thread_id).exists():
            yield from admitting(thread_id)


def admitting(thread_id: UUID | str, *, announce: bool = True) -> Iterator[None]:
    """Settle one thread, a batch of newcomers at a time."""
    more = True
    while more:
        more = False
        with suppress(NotFound), changing(thread_id, deleted_too=True) as change:
            more = not settle(change, announce=announce, at_most=JOINING_AT_ONCE)
        yield


def watch_groups() -> None:
    """Django's signals only make it sooner: the tick also finds a change that sent none."""
    if has_groups():
        m2m_changed.connect(_people_changed, sender=group_places().model)
        post_delete.connect(_group_deleted, sender=Group)


def leave_all_groups(user: AbstractBaseUser, **signal: Any) -> None:
    """A deleted account must not come back into the threads that it has left."""
    if has_groups():
        user.groups.clear()  # type: ignore[attr-defined]


def _people_changed(instance: Any, action: str, pk_set: set[Any] | None, **signal: Any) -> None:
    if action in ("post_remove", "post_clear") and pk_set != set():
        if isinstance(instance, Group):
            _after_leaving([instance.pk], pk_set)
        else:
            # After `clear`, nothing says which groups they were in.
            _after_leaving(pk_set, [instance.pk])
    if action.startswith("post_"):
        _wake()


def _group_deleted(**signal: Any) -> None:
    _after_leaving(None, None)
    _wake()


def _wake() -> None:
    transaction.on_commit(partial(work_left.send, Group))


def _after_leaving(group_ids: Collection[int] | None, user_ids: Collection[UserId] | None) -> None:
    """None stands for any. With neither, it is the people of deleted groups."""
    shares = ThreadGroup.objects.all()
    if group_ids is not None:
        shares = shares.filter(group__in=group_ids)
    elif user_ids is None:
        shares = shares.filter(group=None)
    members = Member.objects.filter(thread__in=shares.values("thread"), group_role__isnull=False)
    if user_ids is not None:
        members = members.filter(user__in=user_ids)
    with writing():
        # Projects are locked before threads.
        group_left.send(Group, group_ids=group_ids, user_ids=user_ids)
        if not members[REVOKED_AT_ONCE:].exists():
            _revoke_group_roles(members)


def _revoke_group_roles(members: QuerySet[Member]) -> None:
    if not (rows := dict(members.values_list("id", "thread"))):
        return
    threads = Thread.objects.filter(id__in=set(rows.values()))
    list(threads.select_for_update(no_key=True).order_by("id").values_list("id"))
    members = Member.objects.filter(id__in=list(rows))
    for role, lower in (*STEPS_DOWN, (Role.VIEWER, None)):
        theirs = group_places().filter(of_user=OuterRef(OuterRef("user"))).values("of_group")
        shares = ThreadGroup.objects.filter(
            thread=OuterRef("thread"), role__in=at_least(role), group__in=theirs
        )
        members.filter(~Exists(shares), group_role=role).update(group_role=lower)
    revoke(members)
    # They may be back in the group before the tick looks, which would then see no change.
    ThreadGroup.objects.filter(thread__in=threads).update(followed="")
