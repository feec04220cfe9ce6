from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from sessions_core.tools import Policy
from threads.api import responses
from threads.api.member_requests import Share
from threads.api.requests import Text
from threads.models import Role


class NewAgent(serializers.Serializer[Any]):
    title = Text()
    description = Text(required=False, allow_blank=True)
    instructions = Text(required=False, allow_blank=True)
    based_on = Text(required=False, help_text="The staff's agent whose rules hold. By default, `default`.")
    model = Text(required=False, allow_null=True, help_text="One on offer to you. Null: the base's.")
    tools = serializers.ListField(
        child=Text(), required=False, allow_null=True, max_length=1000, help_text="Null: all of the base's."
    )
    project = Text(required=False, allow_null=True, help_text="The project whose files it searches.")

    def to_internal_value(self, data: Any) -> Any:
        """A command or a server is refused, so that nobody believes that it was set."""
        values = super().to_internal_value(data)
        if reserved := sorted({"command", "env", "folder", "groups", "mcp_servers"} & set(data)):
            raise serializers.ValidationError({reserved[0]: [_("Only staff can set that, in the admin.")]})
        return values


class AgentChange(NewAgent):
    title = Text(required=False)
    instructions_version = Text(
        required=False, allow_null=True, help_text="The one that you edited. If it is stale, 409."
    )


class ListedAgent(responses.Agent):
    role = serializers.ChoiceField(Role.values, required=False, help_text="Yours, in an own agent.")
    owner = serializers.CharField(required=False, help_text="The earliest owner of an own agent.")


class ListedAgentPage(responses.Page):
    results = ListedAgent(many=True)


class WholeAgent(ListedAgent):
    """The staff's agents have none of these fields."""

    instructions = serializers.CharField(required=False, allow_blank=True)
    instructions_version = serializers.CharField(required=False)
    based_on = serializers.CharField(required=False)
    picked_model = serializers.CharField(
        required=False, allow_null=True, help_text="What `model` was set to."
    )
    tools = serializers.ListField(child=serializers.CharField(), required=False, allow_null=True)
    project = serializers.CharField(required=False, allow_null=True)
    problem = serializers.CharField(required=False, allow_null=True, help_text="Why it can't answer you now.")


class AgentTool(serializers.Serializer[Any]):
    name = serializers.CharField()
    description = serializers.CharField(allow_blank=True)
    policy = serializers.ChoiceField([Policy.ALLOW.value, Policy.CONFIRM.value])


class AgentToolPage(responses.Page):
    results = AgentTool(many=True)


class AgentMemberPage(responses.Page):
    results = Share(many=True)
