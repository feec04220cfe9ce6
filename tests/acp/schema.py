"""Checks messages against the protocol's JSON schema, as the TypeScript SDK ships it."""

import json
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator

FOLDER = Path(__file__).parent
SCHEMA = FOLDER / "node_modules/@agentclientprotocol/sdk/schema/v1/schema.json"


def assert_valid(sent, received):
    """Every message that one side `sent`. What it `received` tells which method a response belongs to.

    The schema's root takes any parameters as an extension's, so each is also held against its own method's.
    """
    asked = {message["id"]: message["method"] for message in received if {"id", "method"} <= message.keys()}
    assert sent
    for message in sent:
        _validator(None).validate(message)
        if "method" in message:
            kind = "Request" if "id" in message else "Notification"
            _validator(_definition(message["method"], kind)).validate(message["params"])
        elif "result" in message:
            _validator(_definition(asked[message["id"]], "Response")).validate(message["result"])


@cache
def _schema():
    return json.loads(SCHEMA.read_text())


def _definition(method, kind):
    definitions = _schema()["$defs"].items()
    [name] = [name for name, body in definitions if body.get("x-method") == method and name.endswith(kind)]
    return name


@cache
def _validator(name):
    return Draft202012Validator(
        {"$ref": f"#/$defs/{name}", "$defs": _schema()["$defs"]} if name else _schema()
    )
