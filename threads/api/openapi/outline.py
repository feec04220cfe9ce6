"""An OpenAPI document, flattened for the reference page."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

Node = Mapping[str, Any]


class Kind(NamedTuple):
    text: str
    component: str = ""
    """The object to link to, whose name follows `text`."""


class Row(NamedTuple):
    name: str
    kind: Kind
    required: bool = False
    note: str = ""


def outline(document: Node) -> dict[str, Any]:
    routes = [
        _route(method, path, operation)
        for path, operations in document["paths"].items()
        for method, operation in operations.items()
    ]
    objects = {name: _fields(schema) for name, schema in document["components"]["schemas"].items()}
    return {"routes": routes, "objects": list(objects.items())}


def _route(method: str, path: str, operation: Node) -> dict[str, Any]:
    return {
        "id": operation["operationId"],
        "tag": operation["tags"][0],
        "title": f"{method.upper()} {path}",
        "description": operation.get("description", ""),
        "query": [
            Row(
                given["name"],
                _kind(given["schema"]),
                given.get("required", False),
                _note(given["schema"], given),
            )
            for given in operation.get("parameters", ())
            if given["in"] == "query"
        ],
        "body": [
            Row(media_type, _kind(content["schema"]))
            for media_type, content in operation.get("requestBody", {}).get("content", {}).items()
        ],
        "answers": [
            row for status, answer in operation["responses"].items() for row in _answers(status, answer)
        ],
    }


def _answers(status: str, answer: Node) -> list[Row]:
    kinds = [
        _kind(content["schema"]) if media_type == "application/json" else Kind(media_type)
        for media_type, content in answer.get("content", {}).items()
    ]
    return [Row(status, kind, note=answer["description"]) for kind in kinds or [Kind("")]]


def _fields(schema: Node) -> list[Row]:
    return [
        Row(name, _kind(field), name in schema.get("required", ()), _note(field, field))
        for name, field in schema.get("properties", {}).items()
    ]


def _kind(schema: Node) -> Kind:
    if "$ref" in schema:
        return Kind("", schema["$ref"].rpartition("/")[2])
    if "allOf" in schema:
        kind = _kind(schema["allOf"][0])
    elif "oneOf" in schema:
        kind = Kind(" | ".join(choice.get("type", "object") for choice in schema["oneOf"]))
    elif "enum" in schema:
        kind = Kind(" | ".join(json.dumps(value) for value in schema["enum"] if value is not None))
    elif "items" in schema:
        item = _kind(schema["items"])
        kind = item._replace(text=f"array of {item.text}")
    else:
        kind = Kind(schema.get("format") or schema.get("type", "any"))
    return kind._replace(text=f"null | {kind.text}") if schema.get("nullable") else kind


def _note(schema: Node, described: Node) -> str:
    limits = [key for key in ("minimum", "maximum", "maxLength", "maxItems", "default") if schema.get(key)]
    return " ".join([described.get("description", ""), *(f"{key}: {schema[key]}." for key in limits)]).strip()
