"""Who may do what to an own agent."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from sessions_core.text import storable
from threads.actions.access import Actor, Authority
from threads.actions.open_tabs import tell_tabs
from threads.log.transactions import writing
from threads.models import Agent, AgentMember, Role
from threads.refusals import Forbidden, NotFound
from threads.users import UserId, has_groups


def visible_agent(name: str, user: AbstractBaseUser) -> Agent:
    """The stored row, of staff's agent or of an own one."""
    if (agent := Agent.objects.usable_by(user.pk).filter(name=storable(name)).first()) is None:
        raise NotFound(_("There is no such agent."))
    return agent


def roles_in(agents: Iterable[Agent], user: AbstractBaseUser) -> dict[int, Role]:
    """By the agent's id, the highest of the person's own role and their groups'."""
    held = AgentMember.objects.held_by(user.pk).filter(agent__in=agents).values_list("agent", "role")
    return {id: Role(role) for id, role in sorted(held, key=lambda place: Role.values.index(place[1]))}


def own_agent(name: str, user: AbstractBaseUser, role: Role = Role.VIEWER) -> Agent:
    agent = visible_agent(name, user)
    if (held := roles_in([agent], user).get(agent.id)) is None:
        raise Forbidden(_("Staff manage this agent, in the admin."))
    if not held.includes(role):
        raise Forbidden(
            _("Only an owner of this agent may do that.")
            if role == Role.OWNER
            else _("You may use this agent, but not change it.")
        )
    return agent


@contextmanager
def changing_agent(name: str, actor: Actor, role: Role) -> Iterator[Agent]:
    """Lock it for someone, and afterwards tell whoever had it or has it. The check follows the lock."""
    with writing():
        agent = Agent.objects.exclude(based_on="").select_for_update().filter(name=storable(name)).first()
        if not isinstance(actor, Authority):
            own_agent(name, actor, role)
        if agent is None:
            raise NotFound(_("There is no such agent."))
        before = _people(name)
        yield agent
        tell(before | _people(name))


def tell(user_ids: Iterable[UserId]) -> None:
    tell_tabs("agents.changed", user_ids)


def _people(name: str) -> set[UserId]:
    members = AgentMember.objects.filter(agent__name=name)
    people = set(members.exclude(user=None).values_list("user", flat=True))
    if has_groups():
        in_groups = get_user_model()._base_manager.filter(groups__in=members.values("group"))
        people.update(in_groups.values_list("pk", flat=True))
    return people
