"""Tools that a thread runs without asking. An approval holds for the tool as it was described then."""

from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from sessions_core.tools import Tool
from threads.actions.access import acting
from threads.models import Role, Thread
from threads.refusals import NotFound


def is_allowed(thread: Thread, tool: Tool) -> bool:
    """Version 1 stored no digest, so its approvals hold until they are taken back."""
    name = tool.spec.name
    return name in thread.allowed_tools and (thread.allowed_digests or {}).get(name) in (None, tool.digest)


def allow(thread: Thread, name: str, digest: str | None) -> None:
    thread.allowed_tools = sorted({*thread.allowed_tools, name})
    thread.allowed_digests = {**(thread.allowed_digests or {}), name: digest}


def forget_if_changed(thread: Thread, name: str, digest: str) -> None:
    if (thread.allowed_digests or {}).get(name) not in (None, digest):
        _forget(thread, name)


def take_back(thread_id: UUID | str, user: AbstractBaseUser, name: str) -> None:
    with acting(thread_id, user, Role.EDITOR) as change:
        if name not in change.thread.allowed_tools:
            raise NotFound(_("That tool is not always allowed in this thread."))
        _forget(change.thread, name)


def _forget(thread: Thread, name: str) -> None:
    thread.allowed_tools = [other for other in thread.allowed_tools if other != name]
    thread.allowed_digests = {key: old for key, old in (thread.allowed_digests or {}).items() if key != name}
