"""Describes what OpenAI's clients get."""

from typing import Any

from rest_framework import serializers


class Model(serializers.Serializer[Any]):
    id = serializers.CharField(help_text="The name of an agent, or of a model on offer.")
    object = serializers.ChoiceField(["model"])
    created = serializers.IntegerField()
    owned_by = serializers.CharField()


class ModelList(serializers.Serializer[Any]):
    object = serializers.ChoiceField(["list"])
    data = Model(many=True)  # type: ignore[assignment]  # The metaclass moves it.


def _notices() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.CharField(), help_text="What was given up for this answer."
    )


class CompletionFunction(serializers.Serializer[Any]):
    name = serializers.CharField()
    arguments = serializers.CharField()


class CompletionToolCall(serializers.Serializer[Any]):
    id = serializers.CharField()
    type = serializers.CharField()
    function = CompletionFunction()


class CompletionMessage(serializers.Serializer[Any]):
    role = serializers.ChoiceField(["assistant"])
    content = serializers.CharField(allow_blank=True, allow_null=True)
    tool_calls = CompletionToolCall(many=True, required=False)


class CompletionChoice(serializers.Serializer[Any]):
    index = serializers.IntegerField()
    message = CompletionMessage()
    finish_reason = serializers.ChoiceField(["stop", "length", "content_filter", "tool_calls"])


class PromptTokensDetails(serializers.Serializer[Any]):
    cached_tokens = serializers.IntegerField(help_text="Of `prompt_tokens`: read from the provider's cache.")


class CompletionUsage(serializers.Serializer[Any]):
    prompt_tokens = serializers.IntegerField()
    completion_tokens = serializers.IntegerField()
    total_tokens = serializers.IntegerField()
    prompt_tokens_details = PromptTokensDetails()


class Completion(serializers.Serializer[Any]):
    id = serializers.CharField()
    object = serializers.ChoiceField(["chat.completion"])
    created = serializers.IntegerField()
    model = serializers.CharField()
    choices = CompletionChoice(many=True)
    usage = CompletionUsage()
    notices = _notices()


class ModelResponse(serializers.Serializer[Any]):
    """It also repeats the settings of its request."""

    id = serializers.CharField()
    object = serializers.CharField()
    created_at = serializers.IntegerField()
    model = serializers.CharField()
    status = serializers.CharField(help_text="in_progress, completed, incomplete, failed or cancelled.")
    error = serializers.DictField(allow_null=True)
    incomplete_details = serializers.DictField(allow_null=True)
    output = serializers.ListField(child=serializers.DictField(), help_text="A message, then function calls.")
    usage = serializers.DictField(allow_null=True)
    notices = _notices()


class DeletedResponse(serializers.Serializer[Any]):
    id = serializers.CharField()
    object = serializers.CharField()
    deleted = serializers.BooleanField()


class OpenAIErrorDetail(serializers.Serializer[Any]):
    message = serializers.CharField()
    type = serializers.CharField()
    param = serializers.CharField(allow_null=True)
    code = serializers.CharField()


class OpenAIError(serializers.Serializer[Any]):
    error = OpenAIErrorDetail()
