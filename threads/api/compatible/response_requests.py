"""What clients send to Responses."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from sessions_core.options import Schema
from threads.actions.texts import clean_text
from threads.api.compatible import fields
from threads.api.compatible.conversation import Conversation
from threads.api.compatible.fields import Content, Sent
from threads.api.requests import Choice, Text
from threads.conf import conf

MAX_METADATA = 16
NEEDED = {
    "message": {"role", "content"},
    "function_call": {"call_id", "name", "arguments"},
    "function_call_output": {"call_id", "output"},
    "reasoning": set(),
}


class InputItem(Sent):
    idle = ("id", "status", "parsed_arguments")

    type = Choice(list(NEEDED), default="message")
    role = Choice(["system", "developer", "user", "assistant"], required=False)
    content = Content(required=False)
    call_id = Text(required=False, max_length=200)
    name = Text(required=False, max_length=200)
    arguments = Text(required=False, allow_blank=True)
    output = Content(required=False)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and data.get("type") == "reasoning":  # Only its own provider can read it.
            fields.ignore(self, "reasoning")
            data = {"type": "reasoning"}
        return super().to_internal_value(data)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if missing := NEEDED[attrs["type"]] - attrs.keys():
            raise serializers.ValidationError({min(missing): _("This field is required.")})
        return attrs


class FunctionTool(fields.Function):
    type = Choice(["function"])


class TextFormat(fields.FormatType, fields.NamedSchema):
    def validate(self, attrs: dict[str, Any]) -> dict[str, Schema | None]:
        return {"schema": fields.schema_of(attrs["type"], attrs)}


class TextOptions(Sent):
    format = TextFormat(required=False)


class Reasoning(Sent):
    effort = Choice(fields.EFFORTS, required=False)


class NewResponse(fields.Asking):
    only = {"conversation": [], "prompt": [], "top_logprobs": [0]}

    input = serializers.ListField(
        child=InputItem(), min_length=1, max_length=fields.MAX_MESSAGES, help_text="Or one user's text."
    )
    instructions = Text(required=False, allow_blank=True)
    previous_response_id = Text(required=False)
    tools = serializers.ListField(child=FunctionTool(), default=list, max_length=fields.MAX_TOOLS)
    text = TextOptions(required=False)
    reasoning = Reasoning(required=False)
    max_output_tokens = serializers.IntegerField(required=False, min_value=1, max_value=fields.MAX_TOKENS)
    metadata = serializers.DictField(child=Text(allow_blank=True, max_length=512), default=dict)
    store = serializers.BooleanField(default=True)
    background = serializers.BooleanField(default=False)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(data.get("input"), str):
            data = data | {"input": [{"role": "user", "content": data["input"]}]}
        return super().to_internal_value(data)

    def validate_instructions(self, text: str) -> str:
        return clean_text(text, "instructions", conf.AGENTSITE_PROMPT_CHARACTERS, blank=True)

    def validate_metadata(self, metadata: dict[str, str]) -> dict[str, str]:
        if len(metadata) > MAX_METADATA:
            raise serializers.ValidationError(_("It holds at most %d keys.") % MAX_METADATA)
        return metadata

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["background"] and not attrs["store"]:
            raise serializers.ValidationError({"store": _("A background response must be stored.")})
        conversation = Conversation("input")
        for item in attrs["input"]:
            if item["type"] == "message":
                conversation.say(item["role"], item["content"])
            elif item["type"] == "function_call":
                conversation.call(item["call_id"], item["name"], item["arguments"])
            elif item["type"] == "function_call_output":
                conversation.result(item["call_id"], item["output"])
        conversation.close()
        options = self.options(
            attrs,
            [{name: tool[name] for name in tool if name != "type"} for tool in attrs["tools"]],
            schema=attrs.get("text", {}).get("format", {}).get("schema"),
            max_tokens=attrs.get("max_output_tokens"),
            reasoning_effort=attrs.get("reasoning", {}).get("effort"),
        )
        return attrs | {"conversation": conversation, "options": options, "echo": self._echo(attrs)}

    def _echo(self, attrs: dict[str, Any]) -> dict[str, Any]:
        """What a response repeats of its request."""
        plain = ("instructions", "previous_response_id", "temperature", "top_p", "max_output_tokens")
        sent_format = (self.initial_data.get("text") or {}).get("format")
        return {
            name: attrs.get(name) for name in (*plain, "reasoning", "metadata", "store", "background")
        } | {
            "tools": attrs["tools"],
            "tool_choice": attrs.get("tool_choice", "auto"),
            "parallel_tool_calls": attrs.get("parallel_tool_calls", True),
            "text": {"format": sent_format or {"type": "text"}},
        }


class ResponseQuery(Sent):
    stream = serializers.BooleanField(default=False)
    starting_after = serializers.IntegerField(
        default=-1, min_value=-1, help_text="The `sequence_number` of the last event that you have."
    )
