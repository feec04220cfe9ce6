"""Who may do what to a thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from threads.actions.derived_agents import derive
from threads.hooks import access_updates, sharing_checks
from threads.log.change import Change, changing
from threads.models import Agent, Member, Role, Thread
from threads.models.agent import OWN_PREFIX
from threads.models.ids import parse_id
from threads.models.prepared import Prepared
from threads.refusals import Forbidden, Invalid, NotFound
from threads.users import UserId

_member = Prepared(lambda thread, user: Member.objects.filter(thread=thread, user=user))
_usable_agent = Prepared(lambda name, user: Agent.objects.usable_by(user).filter(name=name))


class Authority(Enum):
    SITE = "site"


SITE = Authority.SITE
"""Acts for the site itself: the admin, which checks its own permissions, and the runtime."""

Actor = AbstractBaseUser | Authority


def update_access(thread_id: UUID | str, user_id: object = None) -> None:
    """Where roles come from outside, fetch one person's or all members'. Call it before taking the lock."""
    for update in access_updates:
        update(parse_id(thread_id), user_id)


def check_sharing(thread: Thread) -> None:
    for check in sharing_checks:
        check(thread)


def membership(thread_id: UUID | str, user: AbstractBaseUser, role: Role = Role.VIEWER) -> Member:
    """The user's place in a thread, with `thread` loaded, if it includes `role`."""
    members = Member.objects.filter(thread_id=parse_id(thread_id), user_id=user.pk, thread__deleted_at=None)
    if (member := members.select_related("thread").first()) is None:
        raise NotFound
    require(member, role)
    return member


def require(member: Member, role: Role) -> None:
    if not Role(member.role).includes(role):
        raise Forbidden(
            _("Only an owner of this thread may do that.")
            if role == Role.OWNER
            else _("You may read this thread, but not write in it.")
        )


@contextmanager
def acting(thread_id: UUID | str, actor: Actor, role: Role) -> Iterator[Change]:
    """Change a thread for someone. The check follows the lock, so a removal cannot slip between."""
    if not isinstance(actor, Authority):
        update_access(thread_id, actor.pk)
    with changing(thread_id) as change:
        if not isinstance(actor, Authority):
            if (member := _member.first(change.thread.id, actor.pk)) is None:
                raise NotFound
            require(member, role)
        yield change


def usable_agent(name: str, user_id: UserId | None) -> Agent:
    """The agent as it runs for this person. Somebody else's private agent looks like a deleted one."""
    if (agent := _usable_agent.first(name, user_id)) is None:
        if name.startswith(OWN_PREFIX):
            raise Invalid(_("That agent was deleted, or is not shared with you. Pick another."), "agent")
        raise Invalid(_("There is no agent “%s” that you may use. Pick another.") % name[:50], "agent")
    return derive(agent, user_id) if agent.based_on else agent
