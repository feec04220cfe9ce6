"""Which schemas a provider can enforce itself. Its model is told of the others only in words."""

from collections.abc import Iterator, Set
from copy import deepcopy
from typing import Any

from sessions_core.model import Request
from sessions_core.options import Schema, forces_a_call

_COMMON = frozenset(
    {"type", "properties", "required", "additionalProperties", "items", "enum", "anyOf"}
    | {"$ref", "$defs", "title", "description", "format"}
)
_BOUNDS = frozenset({"minimum", "maximum", "minItems", "maxItems"})
_OPENAI = _COMMON | _BOUNDS | {"const", "pattern", "multipleOf", "exclusiveMinimum", "exclusiveMaximum"}
_ANTHROPIC = _COMMON | {"const", "allOf"}
_GEMINI = _COMMON | _BOUNDS | {"$id", "$anchor", "prefixItems", "oneOf"}
_GROWING = ("pattern", "minLength", "maxLength", "minItems", "maxItems")


def wanted(request: Request, *, beside_tools: bool) -> Schema | None:
    """Where a format can't stand `beside_tools`, it would keep the model from calling any."""
    may_call = bool(request.tools) and request.options.get("tool_choice") != "none"
    if forces_a_call(request.options) or (may_call and not beside_tools):
        return None
    return request.options.get("schema")


def for_openai(schema: Schema) -> dict[str, Any]:
    """Strict mode takes only closed objects, all of whose properties are required."""
    all_required = all({*each.get("properties", ())} == _required(each) for each in _parts(schema))
    strict = schema.get("type") == "object" and _uses_only(schema, _OPENAI) and _is_closed(schema)
    return {"name": "answer", "schema": schema, "strict": strict and all_required}


def suits_anthropic(schema: Schema) -> bool:
    return _uses_only(schema, _ANTHROPIC) and _is_closed(schema)


def suits_gemini(schema: Schema) -> bool:
    return _uses_only(schema, _GEMINI)


def without_repetitions(schema: Schema) -> Schema:
    """llama.cpp spells each one out in a grammar, so a large count would hold up the local model for all."""
    schema = deepcopy(schema)
    for part in _parts(schema):
        for keyword in _GROWING:
            part.pop(keyword, None)
    return schema


def _required(schema: Schema) -> set[str]:
    return {*names} if isinstance(names := schema.get("required"), list) else set()


def _uses_only(schema: Schema, keywords: Set[str]) -> bool:
    return all(part and part.keys() <= keywords for part in _parts(schema))


def _is_closed(schema: Schema) -> bool:
    objects = (part for part in _parts(schema) if "properties" in part or "object" in part.get("type", ""))
    return all(part.get("additionalProperties") is False for part in objects)


def _parts(schema: object) -> Iterator[Schema]:
    """The schema, and those within it that a provider would read."""
    if isinstance(schema, list):
        for each in schema:
            yield from _parts(each)
    elif isinstance(schema, dict):
        yield schema
        for keyword in ("properties", "$defs", "definitions"):
            if isinstance(named := schema.get(keyword), dict):
                yield from _parts([*named.values()])
        for keyword in ("items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf"):
            yield from _parts(schema.get(keyword))
