"""Gives a tool's schema the one shape that every provider takes: a plain object at its top."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from sessions_core.model import ToolSpec

_COMBINERS = ("anyOf", "oneOf", "allOf")
_REFUSED_AT_THE_TOP = (*_COMBINERS, "not", "enum")


def as_plain_object(tool: ToolSpec) -> ToolSpec:
    """The alternatives' properties are offered together, and the rule itself moves into the description."""
    schema = {"type": "object", "properties": {}, **tool.parameters}
    rules = {key: schema.pop(key) for key in _REFUSED_AT_THE_TOP if key in schema}
    if not rules:
        return tool if schema == tool.parameters else replace(tool, parameters=schema)
    spellings: dict[str, list[Any]] = {}
    for branch in _branches(rules, schema):
        for name, spelling in (branch.get("properties") or {}).items():
            if spelling not in spellings.setdefault(name, []):
                spellings[name].append(spelling)
    offered = {name: each[0] if len(each) == 1 else {"anyOf": each} for name, each in spellings.items()}
    schema |= {"type": "object", "properties": offered | dict(tool.parameters.get("properties") or {})}
    rule = f"The arguments must also match this JSON Schema: {json.dumps(rules, ensure_ascii=False)}"
    return ToolSpec(tool.name, f"{tool.description}\n\n{rule}".lstrip(), schema)


def _branches(rules: Mapping[str, Any], schema: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    for key in _COMBINERS:
        for branch in rules[key] if isinstance(rules.get(key), list) else ():
            if isinstance(branch, dict) and isinstance(reference := branch.get("$ref"), str):
                section, _, name = reference.removeprefix("#/").partition("/")
                branch = schema[section].get(name) if isinstance(schema.get(section), dict) else None
            if isinstance(branch, dict) and isinstance(branch.get("properties", {}), dict):
                yield branch
