from typing import Any

from rest_framework import serializers

from threads.api import requests
from threads.api.responses import Page
from threads.knowledge.models import Status
from threads.knowledge.search.client import QUERY_CHARACTERS


class NewFile(requests.Upload):
    name = serializers.CharField(
        required=False, max_length=4_096, help_text="With its folders. Unset: the file's own."
    )
    replaces = serializers.CharField(
        required=False, help_text="The id of a file that goes once this one is read."
    )


class FileQuery(requests.ListQuery):
    status = serializers.ChoiceField(Status.values, required=False)
    name = serializers.CharField(required=False, allow_blank=True, max_length=300, help_text="A part of it.")


class PassageQuery(serializers.Serializer[Any]):
    q = requests.SearchText()
    limit = serializers.IntegerField(min_value=1, max_value=requests.MAX_LIMIT, default=10)

    def validate_q(self, text: str) -> str:
        if len(text) > QUERY_CHARACTERS:
            raise serializers.ValidationError(f"At most {QUERY_CHARACTERS:,} characters.")
        return text


class File(serializers.Serializer[Any]):
    id = serializers.CharField()
    name = serializers.CharField()
    size = serializers.IntegerField()
    media_type = serializers.CharField(allow_blank=True, help_text="Empty until it has been read.")
    note = serializers.CharField(allow_null=True)


class ProjectFile(File):
    status = serializers.ChoiceField(Status.values)
    searchable = serializers.BooleanField(help_text="Its words are found, perhaps before its meaning is.")
    archive = serializers.CharField(allow_null=True, help_text="The zip that it came in.")
    created_at = serializers.DateTimeField()


class ProjectFilePage(Page):
    results = ProjectFile(many=True)
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Of all its files, by status.")


class Passage(serializers.Serializer[Any]):
    file = serializers.CharField()
    name = serializers.CharField()
    page = serializers.IntegerField(allow_null=True)
    text = serializers.CharField(allow_blank=True)


class PassagePage(Page):
    results = Passage(many=True)
    note = serializers.CharField(allow_null=True, help_text="Why only words were searched.")
