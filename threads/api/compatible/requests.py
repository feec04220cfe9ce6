"""What clients send to Chat Completions."""

from itertools import product
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from sessions_core.options import Schema
from threads.api.compatible import fields
from threads.api.compatible.conversation import Conversation
from threads.api.compatible.fields import Content, Pieces, Sent
from threads.api.requests import Choice, Text

MAX_STOPS = 4
SETTINGS = (
    *fields.SAMPLING,
    "max_tokens",
    "max_completion_tokens",
    "reasoning_effort",
    "parallel_tool_calls",
)


class CalledFunction(Sent):
    idle = ("parsed_arguments",)

    name = Text(max_length=200)
    arguments = Text(default="", allow_blank=True)


class ChatToolCall(Sent):
    idle = ("index",)
    only = {"type": ["function"]}

    id = Text(max_length=200)
    function = CalledFunction()


class ChatMessage(Sent):
    idle = ("annotations", "parsed")

    role = Choice(["system", "developer", "user", "assistant", "tool"])
    content = Content(required=False)
    tool_calls = serializers.ListField(child=ChatToolCall(), default=list, max_length=fields.MAX_TOOLS)
    tool_call_id = Text(required=False, max_length=200)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if (attrs["role"] == "tool") != ("tool_call_id" in attrs):
            raise serializers.ValidationError(_("A tool’s message has a “tool_call_id”, and no other does."))
        if attrs["role"] != "assistant" and (attrs["tool_calls"] or "content" not in attrs):
            raise serializers.ValidationError(
                _("All but an assistant’s message need content, and call no tools.")
            )
        return attrs


class ChatTool(Sent):
    type = Choice(["function"])
    function = fields.Function()


class ChatFormat(fields.FormatType):
    json_schema = fields.NamedSchema(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Schema | None]:
        return {"schema": fields.schema_of(attrs["type"], attrs.get("json_schema", {}))}


class StreamOptions(Sent):
    include_usage = serializers.BooleanField(default=False)


class Chat(fields.Asking):
    only = {"n": [1], "functions": [[]], "logprobs": [False], "modalities": [["text"]]}

    messages = serializers.ListField(child=ChatMessage(), min_length=1, max_length=fields.MAX_MESSAGES)
    tools = serializers.ListField(child=ChatTool(), default=list, max_length=fields.MAX_TOOLS)
    response_format = ChatFormat(required=False)
    stream_options = StreamOptions(required=False)
    max_tokens = serializers.IntegerField(required=False, min_value=1, max_value=fields.MAX_TOKENS)
    max_completion_tokens = serializers.IntegerField(required=False, min_value=1, max_value=fields.MAX_TOKENS)
    stop = serializers.JSONField(required=False, help_text="A string, or up to four.")
    seed = serializers.IntegerField(required=False, min_value=-(2**63), max_value=2**63 - 1)
    presence_penalty = serializers.FloatField(required=False, min_value=-2, max_value=2)
    frequency_penalty = serializers.FloatField(required=False, min_value=-2, max_value=2)
    reasoning_effort = Choice(fields.EFFORTS, required=False)

    def to_internal_value(self, data: Any) -> Any:
        """Programs count on a plain chat being answered, whatever else they send along with it."""
        if isinstance(data, dict):
            data = dict(data)
            for name in SETTINGS:
                if data.get(name) is not None and not self._takes(name, data[name]):
                    del data[name]
                    fields.ignore(self, name)
            if not data.get("tools"):
                self._leave_out_calls(data)
        return super().to_internal_value(data)

    def _takes(self, name: str, value: Any) -> bool:
        check = self.validate_stop if name == "stop" else self.fields[name].run_validation
        try:
            check(value)
        except serializers.ValidationError:
            return False
        return True

    def _leave_out_calls(self, data: dict[str, Any]) -> None:
        """Of a request that has no tools. Where it has no results either, its messages count as text."""
        if data.get("tool_choice") not in (None, "auto", "none"):
            del data["tool_choice"]
            fields.ignore(self, "tool_choice")
        messages = data.get("messages")
        if isinstance(messages, list) and all(map(_has_words, messages)):
            data["messages"] = [dict(message) for message in messages]
            for message, name in product(data["messages"], ("tool_calls", "tool_call_id")):
                if message.pop(name, None):
                    fields.ignore(self, f"messages.{name}")

    def validate_stop(self, stop: Any) -> list[str] | None:
        stops = serializers.ListField(child=Text(), max_length=MAX_STOPS)
        return stops.run_validation([stop] if isinstance(stop, str) else stop) or None

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        conversation = Conversation("messages")
        for message in attrs["messages"]:
            if message["role"] == "tool":
                conversation.result(message["tool_call_id"], message["content"])
            else:
                conversation.say(message["role"], message.get("content", Pieces()))
            for call in message["tool_calls"]:
                conversation.call(call["id"], **call["function"])
        conversation.close()
        options = self.options(
            attrs,
            [tool["function"] for tool in attrs["tools"]],
            schema=attrs.get("response_format", {}).get("schema"),
            max_tokens=attrs.get("max_completion_tokens", attrs.get("max_tokens")),
            reasoning_effort=attrs.get("reasoning_effort"),
        )
        return attrs | {"conversation": conversation, "options": options}


def _has_words(message: Any) -> bool:
    return isinstance(message, dict) and message.get("role") != "tool" and message.get("content") is not None
