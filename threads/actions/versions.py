"""Other versions without disturbing anyone: reading one, and changing the branch only while nothing runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from threads.actions import tree
from threads.actions.access import acting
from threads.log.pages import Page, read_other_page, read_page
from threads.log.transactions import reading
from threads.models import Message, Role, Thread
from threads.refusals import Busy, Conflict


@dataclass(frozen=True, slots=True)
class VersionPage:
    message: UUID
    position: int
    leaf: UUID | None
    """The last message of the branch, or None if that is the active one."""
    page: Page


def look_at(
    thread: Thread, message: UUID | str, version: int | None, limit: int, before: int | None = None
) -> VersionPage:
    """A page of the branch through a message, or through another version of it."""
    with reading():
        named = tree.named_message(thread, message)
        if named.status == Message.Status.QUEUED:
            raise Conflict(_("That prompt is still in the queue, and on no branch."))
        target = tree.version_of(thread, named, version)
        if target.position is not None:
            return VersionPage(target.id, target.position, None, read_page(thread, before, limit))
        shared, rest = tree.path_through(thread, target)
        page = read_other_page(thread, shared, rest, before, limit)
        return VersionPage(target.id, shared + rest.index(target.id), rest[-1], page)


@contextmanager
def while_idle(thread_id: UUID | str, user: AbstractBaseUser) -> Iterator[None]:
    """Hold the thread's lock around an action, which then finds no turn to stop."""
    with acting(thread_id, user, Role.EDITOR) as change:
        if change.thread.status != Thread.Status.IDLE:
            raise Busy(_("The agent is still answering in this thread."))
        yield
