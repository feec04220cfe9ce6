"""Describes what OpenAI's clients get."""

from typing import Any

from rest_framework import serializers


class Model(serializers.Serializer[Any]):
    id = serializers.CharField(help_text="The name of an agent.")
    object = serializers.ChoiceField(["model"])
    created = serializers.IntegerField()
    owned_by = serializers.CharField()


class ModelList(serializers.Serializer[Any]):
    object = serializers.ChoiceField(["list"])
    data = Model(many=True)  # type: ignore[assignment]  # The metaclass moves it.


class CompletionMessage(serializers.Serializer[Any]):
    role = serializers.ChoiceField(["assistant"])
    content = serializers.CharField(allow_blank=True)


class CompletionChoice(serializers.Serializer[Any]):
    index = serializers.IntegerField()
    message = CompletionMessage()
    finish_reason = serializers.ChoiceField(["stop", "length", "content_filter"])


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


class OpenAIErrorDetail(serializers.Serializer[Any]):
    message = serializers.CharField()
    type = serializers.CharField()
    param = serializers.CharField(allow_null=True)
    code = serializers.CharField()


class OpenAIError(serializers.Serializer[Any]):
    error = OpenAIErrorDetail()
