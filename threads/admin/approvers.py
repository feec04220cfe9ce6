"""The part of an agent's form that says which group approves which tool."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib.auth.models import Group
from django.utils.translation import gettext_lazy as _

from threads.models import Agent
from threads.runtime.toolsets import offered_tools
from threads.users import has_groups

PREFIX = "approvers_"
HINT = _(
    "Each call of such a tool waits until a member of the group, other than who asked, approves it. They see "
    "the call and the prompt behind it. This holds for this agent, and for people’s own agents based on it."
)


def approver_fields(agent: Agent | None) -> dict[str, forms.Field]:
    if not has_groups():
        return {}
    groups = dict(Group.objects.order_by("name").values_list("id", "name"))
    fields: dict[str, forms.Field] = {}
    for name in offered_tools(agent):
        current = agent.approvers.get(name) if agent else None
        choices: list[tuple[Any, Any]] = [("", _("no group")), *groups.items()]
        if current is not None and current not in groups:  # Saving the form must not lift the rule.
            choices.append((current, _("a deleted group, so every call is refused")))
        fields[PREFIX + name] = forms.TypedChoiceField(
            label=_("Approvers of %s") % name, choices=choices, coerce=int, initial=current, required=False
        )
    return fields


def approver_fieldsets(agent: Agent | None, editable: bool) -> list[Any]:
    fields = list(approver_fields(agent)) if editable else ["approvers"]
    folded = [] if agent and agent.approvers else ["collapse"]
    section = {"fields": fields, "description": HINT, "classes": folded}
    return [(_("Approval by a group"), section)] if fields else []


def picked_approvers(agent: Agent, cleaned: Mapping[str, Any], sent: Mapping[str, Any]) -> dict[str, int]:
    """The rule for a tool that isn't on the form stays."""
    picked = {
        name.removeprefix(PREFIX): group
        for name, group in cleaned.items()
        if name.startswith(PREFIX) and name in sent
    }
    return {name: group for name, group in (agent.approvers | picked).items() if group}
