"""Encodes a request without holding up the event loop, however long its history is."""

import json
from typing import Any

import orjson

from sessions_core.tasks import collected


async def encoded(body: dict[str, Any], history: str) -> bytes:
    """`history` names the field that holds the conversation.

    The others take the standard encoder, since orjson refuses numbers that a tool's schema may hold.
    """
    fields = {name: orjson.Fragment(json.dumps(value)) for name, value in body.items() if name != history}
    items = await collected(orjson.Fragment(orjson.dumps(item)) for item in body[history])
    return orjson.dumps({**fields, history: items})
