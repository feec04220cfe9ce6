"""What the `members/` route of anything that can be shared takes and gives."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from threads.api.requests import Choice, SearchText, Text
from threads.api.responses import Page
from threads.models import Role


class PersonOrGroup(serializers.Serializer[Any]):
    username: Text = SearchText(required=False, help_text="Whatever its case, `@` or outer spaces.")
    group = SearchText(required=False, help_text="A group's name, in place of `username`.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("username" in attrs) == ("group" in attrs):
            raise serializers.ValidationError({"username": _("Give either a username or a group.")})
        return attrs


class NewShare(PersonOrGroup):
    username = Text(required=False, help_text="Whatever its case, `@` or outer spaces.")
    role = Choice(list(Role))


class Share(serializers.Serializer[Any]):
    username = serializers.CharField(required=False, help_text="For a person.")
    group = serializers.CharField(required=False, help_text="For a group.")
    role = serializers.ChoiceField(Role.values)
    from_project = serializers.BooleanField(required=False)
    from_group = serializers.BooleanField(required=False)
    direct_role = serializers.ChoiceField(Role.values, required=False)


class GroupShare(serializers.Serializer[Any]):
    group = serializers.CharField()
    role = serializers.ChoiceField(Role.values)


class GroupSharePage(Page):
    results = GroupShare(many=True)
