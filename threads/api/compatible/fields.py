"""What the requests of Chat Completions and of Responses have in common."""

import base64
import mimetypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, cast, get_args

from django.utils.translation import gettext as _
from rest_framework import serializers

from sessions_core.options import ANY_OBJECT, Effort, Options, Schema
from threads.api.requests import Choice, Text

MAX_MESSAGES = 2_000
MAX_TOOLS = 128
MAX_TOKENS = 2**31 - 1
EFFORTS = get_args(Effort)
TEXT_TYPES = ("text", "input_text", "output_text")
SAMPLING = ("temperature", "top_p", "seed", "stop", "presence_penalty", "frequency_penalty")


class Sent(serializers.Serializer[Any]):
    """Null counts as absent. Fields that it doesn't know are noted, so that the client can be told."""

    idle: ClassVar[tuple[str, ...]] = ()
    """Fields that ask for nothing, such as those that a client only repeats from an answer."""
    only: ClassVar[dict[str, list[Any]]] = {}
    """Fields that would change the form of the answer, with the values that don't. Others are refused."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict):
            data = {name: value for name, value in data.items() if value is not None}
            for name in sorted(data.keys() - {*self.fields, *self.idle}):
                if name not in self.only:
                    ignore(self, name)
                elif data[name] not in self.only[name]:
                    raise serializers.ValidationError({name: _("This server doesn’t support that.")})
        return super().to_internal_value(data)


def ignore(within: serializers.Field[Any, Any, Any, Any], name: str) -> None:
    names = [name]
    while within.parent is not None:
        names.insert(0, within.field_name or "")
        within = within.parent
    within.context["ignored"].add(".".join(filter(None, names)))


@dataclass(slots=True)
class Pieces:
    text: str = ""
    files: list[tuple[str, bytes]] = field(default_factory=list)


class Content(serializers.Field[Pieces, Any, str, Any]):
    """A string, or a list of parts: text, and images or files as data URLs."""

    def to_internal_value(self, data: Any) -> Pieces:
        if isinstance(data, str):
            return Pieces(data)
        if not isinstance(data, list) or not all(isinstance(part, dict) for part in data):
            raise serializers.ValidationError(_("Must be a string, or a list of parts."))
        texts, files = [], []
        for part in data:
            kind = part.get("type")
            if kind in (*TEXT_TYPES, "refusal"):
                texts.append(Text(allow_blank=True).run_validation(part.get("text", part.get("refusal"))))
            elif kind in ("image_url", "input_image"):
                image = part["image_url"] if isinstance(part.get("image_url"), dict) else part
                files.append(_decoded("image", image.get("url", image.get("image_url"))))
                if image.get("detail") not in (None, "auto"):
                    ignore(self, "detail")
            elif kind in ("file", "input_file"):
                file = part["file"] if isinstance(part.get("file"), dict) else part
                files.append(_decoded(str(file.get("filename") or "file"), file.get("file_data")))
            else:
                raise serializers.ValidationError(_("A part must be text, an image or a file."))
        return Pieces("\n".join(texts), files)

    def to_representation(self, value: Pieces) -> str:
        return value.text


def _decoded(name: str, url: object) -> tuple[str, bytes]:
    head, _comma, encoded = url.partition(",") if isinstance(url, str) else ("", "", "")
    if not (head.startswith("data:") and head.endswith(";base64")):
        raise serializers.ValidationError(
            _("Send images and files as Base64 data URLs, and not as addresses or ids.")
        )
    try:
        content = base64.b64decode(encoded, validate=True)
    except ValueError:
        raise serializers.ValidationError(_("The data URL holds no valid Base64.")) from None
    ending = "" if "." in name else mimetypes.guess_extension(head.removeprefix("data:").partition(";")[0])
    return f"{name.strip('./') or 'file'}{ending or ''}".replace("/", "_"), content


class Function(Sent):
    name = serializers.RegexField(r"\A[A-Za-z0-9_-]{1,64}\Z")
    description = Text(default="", allow_blank=True)
    parameters = serializers.DictField(default=lambda: {"type": "object", "properties": {}})
    strict = serializers.BooleanField(
        required=False, help_text="Arguments are not checked against the schema."
    )

    def validate_strict(self, strict: bool) -> bool:
        if strict:
            ignore(self, "strict")
        return strict


class NamedSchema(Sent):
    idle = ("name", "strict")

    description = Text(required=False, allow_blank=True)
    schema = serializers.DictField(required=False)


class FormatType(Sent):
    type = Choice(["text", "json_object", "json_schema"])


def schema_of(kind: str, named: dict[str, Any]) -> Schema | None:
    if kind != "json_schema":
        return ANY_OBJECT if kind == "json_object" else None
    if "schema" not in named:
        raise serializers.ValidationError(_("The type “json_schema” needs a schema."))
    described = {"description": named["description"]} if named.get("description") else {}
    return cast(Schema, described | named["schema"])


class Asking(Sent):
    model = Text(help_text="The name of an agent, or of a model on offer.")
    stream = serializers.BooleanField(default=False)
    temperature = serializers.FloatField(required=False, min_value=0, max_value=2)
    top_p = serializers.FloatField(required=False, min_value=0, max_value=1)
    tool_choice = serializers.JSONField(required=False, help_text="`auto`, `none`, `required` or a function.")
    parallel_tool_calls = serializers.BooleanField(required=False)

    def options(self, attrs: dict[str, Any], tools: list[dict[str, Any]], **more: object) -> Options:
        names = [tool["name"] for tool in tools]
        if len(set(names)) < len(names):
            raise serializers.ValidationError({"tools": _("Two tools have the same name.")})
        options = {name: attrs.get(name) for name in (*SAMPLING, "parallel_tool_calls")} | more
        options |= {"tools": tools or None, "tool_choice": _tool_choice(attrs.get("tool_choice"), names)}
        return cast(Options, {name: value for name, value in options.items() if value is not None})


def _tool_choice(choice: Any, names: list[str]) -> object:
    if choice in (None, "auto"):
        return None
    if choice == "none" or (choice == "required" and names):
        return choice
    for name in _function_named(choice):
        if name in names:
            return {"name": name}
    detail = _("Must be “auto” or “none”; or, with tools, “required” or one of those functions.")
    raise serializers.ValidationError({"tool_choice": detail})


def _function_named(choice: Any) -> Iterator[object]:
    if isinstance(choice, dict) and choice.get("type") == "function":
        function = choice.get("function", choice)
        yield function.get("name") if isinstance(function, dict) else None
