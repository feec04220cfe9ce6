from typing import Any

from rest_framework import serializers

from threads.api.requests import Text
from threads.api.responses import Page
from threads.models import Role


class NewProject(serializers.Serializer[Any]):
    name = Text()
    instructions = Text(required=False, allow_blank=True)


class ProjectChange(NewProject):
    name = Text(required=False)
    instructions_version = Text(
        required=False, allow_null=True, help_text="The one that you edited. If it is stale, 409."
    )


class Project(serializers.Serializer[Any]):
    id = serializers.CharField()
    name = serializers.CharField()
    instructions = serializers.CharField(allow_blank=True)
    instructions_version = serializers.CharField()
    role = serializers.ChoiceField(Role.values)
    mcp_servers = serializers.ListField(child=serializers.CharField())
    created_at = serializers.DateTimeField()


class ProjectPage(Page):
    results = Project(many=True)
