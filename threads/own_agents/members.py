"""The people and the groups that an own agent is shared with."""

from contextlib import suppress
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import Group
from django.db.models import Model
from django.utils.translation import gettext as _

from sessions_core.text import storable
from threads.actions.access import SITE
from threads.actions.groups import named_group, people_of, unshare
from threads.actions.heirs import heir_by_share
from threads.actions.roles import named_user
from threads.models import Agent, AgentMember, Role
from threads.own_agents.access import changing_agent, tell
from threads.refusals import Conflict, NotFound
from threads.users import find_user


def set_agent_member(name: str, user: AbstractBaseUser, username: str, role: Role) -> AgentMember:
    with changing_agent(name, user, Role.OWNER) as agent:
        member, _new = agent.members.update_or_create(
            user_id=named_user(username).pk, defaults={"role": role}
        )
        _require_an_owner(agent)
    return member


def set_agent_group(name: str, user: AbstractBaseUser, group: str, role: Role) -> AgentMember:
    with changing_agent(name, user, Role.OWNER) as agent:
        found = named_group(group, user)
        return agent.members.update_or_create(group=found, defaults={"role": role})[0]


def remove_agent_member(name: str, user: AbstractBaseUser, username: str) -> None:
    """An owner removes anyone; anyone may leave."""
    person = find_user(storable(username))
    with changing_agent(name, user, Role.VIEWER if person and person.pk == user.pk else Role.OWNER) as agent:
        if person is None or not agent.members.filter(user=person.pk).delete()[0]:
            raise NotFound(_("That user is no member of this agent, except perhaps through a group."))
        _require_an_owner(agent)


def remove_agent_group(name: str, user: AbstractBaseUser, group: str) -> None:
    with changing_agent(name, user, Role.OWNER) as agent:
        unshare(agent.members.all(), group)


def leave_all_agents(user: AbstractBaseUser, **signal: Any) -> None:
    """An agent that loses its last owner passes to somebody who has it, or else is deleted."""
    for name in list(Agent.objects.filter(members__user=user.pk).values_list("name", flat=True)):
        with suppress(NotFound), changing_agent(name, SITE, Role.OWNER) as agent:
            agent.members.filter(user=user.pk).delete()
            if _has_an_owner(agent):
                continue
            if (heir := heir_by_share(agent.members.all(), user)) is None:
                agent.delete()
            else:
                agent.members.update_or_create(user_id=heir, defaults={"role": Role.OWNER})


def tell_of_regrouping(instance: Model, action: str, pk_set: set[Any] | None, **signal: Any) -> None:
    """Open tabs fetch their agents again when a person joins or leaves a group."""
    if action not in ("post_add", "post_remove", "pre_clear") or pk_set == set():
        return
    if not isinstance(instance, Group):
        tell([instance.pk])
    else:
        tell(people_of([instance.pk])[instance.pk] if pk_set is None else pk_set)


def tell_of_deleted_group(instance: Group, **signal: Any) -> None:
    tell(people_of([instance.pk])[instance.pk])


def _has_an_owner(agent: Agent) -> bool:
    """A group doesn't count, since it can be emptied or deleted."""
    return agent.members.filter(role=Role.OWNER).exclude(user=None).exists()


def _require_an_owner(agent: Agent) -> None:
    if not _has_an_owner(agent):
        raise Conflict(_("An agent needs a person as its owner. Make someone else an owner first."))
