"""Keeps the members of an object's thread true to the host's rule, `AGENTSITE_SUBJECT_ROLE`.

The rule's answers are stored as ordinary Member rows, so that lists, search and events need no other path.
"""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import Model
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from threads.actions.roles import settle
from threads.conf import conf
from threads.log.change import changing
from threads.models import Member, Role, Thread
from threads.refusals import Conflict, NotFound
from threads.subjects.deleting import delete_with_object, watch
from threads.subjects.models import Subject
from threads.users import UserId


def host_decides() -> bool:
    return bool(conf.AGENTSITE_SUBJECT_ROLE)


def role_by_rule(obj: Model, user: AbstractBaseUser) -> Role | None:
    if not user.is_active:
        return None
    role = import_string(conf.AGENTSITE_SUBJECT_ROLE)(obj, user)
    if role is not None and role not in Role.values:
        raise ValueError(f"AGENTSITE_SUBJECT_ROLE must return None or one of {Role.values}, not {role!r}.")
    return None if role is None else Role(role)


def refresh_thread(thread_id: UUID, user_id: UserId) -> None:
    if subject := Subject.objects.of_thread(thread_id):
        refresh(subject, user_id)


def refresh(subject: Subject, user_id: UserId = None) -> None:
    """Ask about one person, or else every member. It writes only what differs, and asks outside the lock."""
    if (model := subject.model) is None:
        return
    watch(model)
    if (obj := subject.find()) is None:
        delete_with_object(subject.thread_id)
    elif host_decides():
        members = Member.objects.filter(thread_id=subject.thread_id)
        held = dict(members.values_list("user_id", "role"))
        for user in get_user_model()._base_manager.filter(pk__in=held if user_id is None else [user_id]):
            if (role := role_by_rule(obj, user)) != held.get(user.pk):
                _set_role(subject.thread_id, user.pk, role)


def refuse_sharing(thread: Thread) -> None:
    if host_decides() and Subject.objects.of_thread(thread.id):
        raise Conflict(_("Access to what this thread is about decides who is in it. Change it there."))


def release_threads(user: AbstractBaseUser, **signal: Any) -> None:
    """The thread is the object's, so a deleted account neither takes it along nor makes an heir its owner."""
    if host_decides():
        places = Member.objects.filter(user_id=user.pk, thread__subject__isnull=False)
        for thread_id in list(places.values_list("thread_id", flat=True)):
            _set_role(thread_id, user.pk, None)


def _set_role(thread_id: UUID, user_id: UserId, role: Role | None) -> None:
    with suppress(NotFound), changing(thread_id, deleted_too=True) as change:
        thread = change.thread
        thread.project = None  # It may have joined one before the host had a rule.
        if not thread.members.filter(user_id=user_id).update(direct_role=role or "") and role:
            thread.members.create(user_id=user_id, role=role, direct_role=role, active_at=thread.active_at)
        settle(change, announce=True)
