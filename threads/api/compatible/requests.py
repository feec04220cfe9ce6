"""What OpenAI's clients send. What would change the form of the answer, and can't be done, is refused."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from threads.actions.completions import ClientMessage
from threads.api.requests import Choice, Text

MAX_MESSAGES = 2_000


class Content(serializers.Field[str, Any, str, Any]):
    """A string, or a list of text parts."""

    def to_internal_value(self, data: Any) -> str:
        if isinstance(data, str):
            return data
        if isinstance(data, list) and all(map(_is_text_part, data)):
            return "\n".join(part["text"] for part in data)
        raise serializers.ValidationError(_("Only text is supported: a string, or parts of type “text”."))

    def to_representation(self, value: str) -> str:
        return value


class ChatMessage(serializers.Serializer[Any]):
    role = Choice(["system", "developer", "user", "assistant"])
    content = Content()


class StreamOptions(serializers.Serializer[Any]):
    include_usage = serializers.BooleanField(default=False, allow_null=True)


class Chat(serializers.Serializer[Any]):
    model = Text(help_text="The name of an agent.")
    messages = serializers.ListField(child=ChatMessage(), min_length=1, max_length=MAX_MESSAGES)
    stream = serializers.BooleanField(default=False, allow_null=True)
    stream_options = StreamOptions(default=None, allow_null=True)

    def validate_messages(self, messages: list[dict[str, str]]) -> list[ClientMessage]:
        if messages[-1]["role"] != "user":
            raise serializers.ValidationError(_("The last message must be the user’s."))
        return [ClientMessage(message["role"], message["content"]) for message in messages]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        harmless: dict[str, list[Any]] = {
            "n": [1],
            "tools": [[]],
            "functions": [[]],
            "logprobs": [False],
            "modalities": [["text"]],
            "response_format": [{"type": "text"}],
        }
        for name, values in harmless.items():
            if self.initial_data.get(name) not in [None, *values]:
                raise serializers.ValidationError({name: _("This server doesn’t support that.")})
        return attrs


def _is_text_part(part: Any) -> bool:
    return isinstance(part, dict) and part.get("type") == "text" and isinstance(part.get("text"), str)
