"""Who belongs to a thread. Every thread keeps an owner of its own, whatever becomes of its project."""

from uuid import UUID

from django.utils.translation import gettext as _

from sessions_core.text import storable
from threads.actions.access import Actor, Authority, acting, check_sharing
from threads.actions.roles import is_stranded, named_user, settle
from threads.log.change import Change
from threads.models import Member, Role
from threads.refusals import Conflict, NotFound
from threads.users import name_of, named


def set_member(thread_id: UUID | str, actor: Actor, username: str, role: Role) -> Member:
    """Add someone, or change their direct role. A higher role in the project still counts."""
    with acting(thread_id, actor, Role.OWNER) as change:
        check_sharing(change.thread)
        members = change.thread.members
        user = named_user(username)
        changed = not members.filter(user_id=user.pk, direct_role=role).exists()
        member, _new = members.update_or_create(
            user_id=user.pk,
            defaults={"direct_role": role},
            create_defaults={"direct_role": role, "role": role, "active_at": change.thread.active_at},
        )
        _require_an_owner(change)
        settle(change, announce=changed)
        member.refresh_from_db()
        return member


def remove_member(thread_id: UUID | str, actor: Actor, username: str) -> None:
    """An owner removes anyone; anyone may leave. A role in the project stays."""
    leaving = not isinstance(actor, Authority) and name_of(actor) == username
    with acting(thread_id, actor, Role.VIEWER if leaving else Role.OWNER) as change:
        check_sharing(change.thread)
        member = change.thread.members.filter(named(storable(username), "user"))
        if not member.exists():
            raise NotFound(_("That user is no member of this thread."))
        if change.thread.parent_id:
            raise Conflict(_("A subagent’s thread has the members of its parent. Change them there."))
        if not member.exclude(direct_role="").update(direct_role=""):
            raise Conflict(_("That user is a member through the project. Remove them there."))
        _require_an_owner(change)
        settle(change, announce=True)


def _require_an_owner(change: Change) -> None:
    if not change.thread.members.filter(direct_role=Role.OWNER).exists():
        raise Conflict(_("A thread needs an owner. Make someone else an owner first."))
    if is_stranded(change.thread):
        raise Conflict(_("This thread needs an owner who is in its project. Add one, or move it out first."))
