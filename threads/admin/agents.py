"""Agents in the admin, with a policy to pick for each tool."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import method_decorator
from django.utils.html import escape, format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters

from sessions_core.providers import ModelSpec
from sessions_core.tools import Policy
from threads.admin.approvers import approver_fields, approver_fieldsets, picked_approvers
from threads.admin.deleting import Consequence, ConsequencesAdmin, may_see
from threads.admin.program_fields import ENTER_AGAIN, STORED, checked_command, environment_field
from threads.models import Agent, Provider, ProviderModel, Thread
from threads.models.agent import DEFAULT_AGENT
from threads.models.secrets import Secret
from threads.runtime.toolsets import offered_tools
from threads.users import has_groups

PREFIX = "tool_"
RUN_COMMANDS = "threads.run_commands"
ACP_HINT = _(
    "With a command, a program that speaks the Agent Client Protocol answers, with its own tools, and the "
    "model only writes titles and summaries. It runs with the server’s rights, for everyone who may use it."
)


class PolicyField(forms.ChoiceField):
    """Empty leaves the tool's own policy in force."""

    def __init__(self, name: str, description: str, own: str, others: list[Policy]) -> None:
        choices = [("", _("default (%s)") % own), *((policy.value, policy.value) for policy in others)]
        # The admin prints a help text as it is, and an MCP server writes these.
        help_text = escape(Truncator(description).chars(200))
        super().__init__(label=name, help_text=help_text, choices=choices, required=False)


def policy_fields(agent: Agent | None) -> dict[str, PolicyField]:
    """Every Python tool, and the tools of the MCP servers that the agent has, or may get from a project."""
    stricter = [Policy.CONFIRM, Policy.DENY]
    return {
        PREFIX + name: PolicyField(
            name, tool.spec.description, tool.policy, stricter if tool.only_stricter else list(Policy)
        )
        for name, tool in offered_tools(agent).items()
    }


class AgentForm(forms.ModelForm[Agent]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update({PREFIX + name: policy for name, policy in self.instance.tools.items()})
        if "model" in self.fields and (names := ProviderModel.objects.full_names().order_by("-id")[:20]):
            field = self.fields["model"]
            field.help_text = format_html("{} {} {}", field.help_text, _("Set up here:"), ", ".join(names))

    def clean_model(self) -> str:
        model: str = self.cleaned_data["model"]
        if ProviderModel.objects.named(model).exists():
            return model
        if Provider.objects.filter(name=model.partition(":")[0]).exists():
            raise forms.ValidationError(_("That provider has no such model. Add it under Models first."))
        try:
            return model and str(ModelSpec.parse(model))
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def save(self, commit: bool = True) -> Agent:
        """A policy for a tool that isn't on the form stays, so that a denial outlives the tool's absence."""
        picked = {
            name.removeprefix(PREFIX): policy
            for name, policy in self.cleaned_data.items()
            if name.startswith(PREFIX) and name in self.data
        }
        self.instance.approvers = picked_approvers(self.instance, self.cleaned_data, self.data)
        self.instance.tools = {
            name: policy for name, policy in (self.instance.tools | picked).items() if policy
        }
        return super().save(commit)


class AcpAgentForm(AgentForm):
    """For those who may also give an agent a command."""

    new_env = environment_field()
    forget_env = forms.BooleanField(label=_("Forget the stored environment"), required=False)

    class Meta:
        widgets = {"command": forms.Textarea({"rows": 2, "cols": 80})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.env:
            self.fields["new_env"].widget.attrs["placeholder"] = STORED

    def clean_command(self) -> str:
        return checked_command(self.cleaned_data["command"])

    def clean_folder(self) -> str:
        folder: str = self.cleaned_data["folder"]
        if self.cleaned_data.get("command") and not (Path(folder).is_absolute() and os.path.isdir(folder)):  # noqa: PTH112  (it never raises)
            raise forms.ValidationError(_("A command needs the full path of a folder on the server."))
        return folder

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_bound and self.errors and self.data.get("new_env"):
            self.add_error(None, ENTER_AGAIN)

    def save(self, commit: bool = True) -> Agent:
        if self.cleaned_data["new_env"] or self.cleaned_data["forget_env"]:
            self.instance.env = Secret.of(self.cleaned_data["new_env"])
        return super().save(commit)


@admin.register(Agent)
class AgentAdmin(ConsequencesAdmin[Agent]):
    list_display = ["title", "name", "model", "description", "denied_tools"]
    actions = ["turn_on_code", "turn_on_web"]
    search_fields = ["title", "name", "model"]
    filter_horizontal = ["mcp_servers", "groups"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Agent]:
        return super().get_queryset(request).filter(based_on="")

    @admin.display(description=_("denied tools"))
    def denied_tools(self, agent: Agent) -> str:
        names = sorted(name for name, policy in agent.tools.items() if policy == Policy.DENY)
        return Truncator(", ".join(names)).chars(100)

    @admin.action(description=_("Let the selected agents run code"), permissions=["change"])
    def turn_on_code(self, request: HttpRequest, agents: QuerySet[Agent]) -> None:
        self._lift_denials(request, agents, ["run_python"])

    @admin.action(description=_("Let the selected agents read and search the web"), permissions=["change"])
    def turn_on_web(self, request: HttpRequest, agents: QuerySet[Agent]) -> None:
        self._lift_denials(request, agents, ["read_page", "search_web"])

    @transaction.atomic
    def _lift_denials(self, request: HttpRequest, agents: QuerySet[Agent], names: list[str]) -> None:
        """A denied tool gets its default policy, and one at `confirm` stays there."""
        changed = 0
        for agent in agents.select_for_update():
            if agent.command:
                text = _("“%s” is an ACP agent, which has only its own tools.") % agent
                self.message_user(request, text, messages.WARNING)
            elif denied := [name for name in names if agent.tools.get(name) == Policy.DENY]:
                agent.tools = {name: policy for name, policy in agent.tools.items() if name not in denied}
                agent.save(update_fields=["tools"])
                self.log_change(request, agent, [{"changed": {"fields": denied}}])
                changed += 1
        report = _("Agents that are no longer denied %(tools)s: %(count)d.")
        self.message_user(request, report % {"tools": ", ".join(names), "count": changed})

    def get_readonly_fields(self, request: HttpRequest, obj: Agent | None = None) -> list[str]:
        """Threads hold the name."""
        return ["name"] if obj else []

    def get_fieldsets(self, request: HttpRequest, obj: Agent | None = None) -> Any:
        editable = obj is None or self.has_change_permission(request, obj)
        policies = list(policy_fields(obj)) if editable else ["tools"]
        hint = _(
            "An MCP server’s tools appear once it is saved here. Their policy can only be made stricter."
        )
        acp_fields = ["command", "folder", "silence_seconds"] if obj and obj.command else []
        if editable and request.user.has_perm(RUN_COMMANDS):
            forget = ["forget_env"] if obj and obj.env else []
            acp_fields = ["command", "folder", "new_env", *forget, "silence_seconds"]
        folded = [] if obj and obj.command else ["collapse"]
        section = {"fields": acp_fields, "description": ACP_HINT, "classes": folded}
        return [
            (None, {"fields": ["name", "title", "description", "instructions"]}),
            *([(_("ACP agent"), section)] if acp_fields else []),
            (_("Model"), {"fields": ["model", "temperature", "max_tokens", "context_tokens", "max_steps"]}),
            (_("Tools"), {"fields": [*policies, "mcp_servers"], "description": hint}),
            *approver_fieldsets(obj, editable),
            *([(_("Who may use it"), {"fields": ["groups"]})] if has_groups() else []),
        ]

    def get_form(
        self, request: HttpRequest, obj: Agent | None = None, change: bool = False, **kwargs: Any
    ) -> type[forms.ModelForm[Agent]]:
        runs_commands = request.user.has_perm(RUN_COMMANDS) and (
            not obj or self.has_change_permission(request, obj)
        )
        form = type(
            AgentForm.__name__,
            (AcpAgentForm if runs_commands else AgentForm,),
            {**policy_fields(obj), **approver_fields(obj)},
        )
        return super().get_form(request, obj, change, **kwargs | {"form": form})

    @method_decorator(sensitive_post_parameters())
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().changeform_view(request, *args, **kwargs)

    def has_change_permission(self, request: HttpRequest, obj: Agent | None = None) -> bool:
        """An ACP agent's groups and instructions decide who commands it, and so are guarded alike."""
        if obj and obj.command and not request.user.has_perm(RUN_COMMANDS):
            return False
        return super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Agent | None = None) -> bool:
        return not (obj and obj.name == DEFAULT_AGENT) and super().has_delete_permission(request, obj)

    def consequences(self, request: HttpRequest, doomed: list[Agent]) -> Iterator[Consequence]:
        threads = Thread.objects.existing().filter(agent__in=[agent.name for agent in doomed], parent=None)
        sentence = _("Threads that take no prompt until someone picks another agent")
        yield Consequence.of(sentence, threads, named=may_see(request, Thread))
        based = Agent.objects.filter(based_on__in=[agent.name for agent in doomed])
        yield Consequence.of(
            _("People’s own agents that stop until they get another base"), based, named=False
        )
