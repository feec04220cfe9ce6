"""Tool calls, on their way from a model and back to it."""

import hashlib
import uuid
from collections.abc import Iterable
from typing import Any

import orjson

from sessions_core.parts import ToolCallPart
from sessions_core.providers.spec import ModelSpec
from sessions_core.text import storable

UNSIGNED = "skip_thought_signature_validator"
"""What Gemini takes in place of its signature, on a call that it did not make."""


def new_call(id: str, name: str, arguments: str = "") -> ToolCallPart:
    return {"type": "tool_call", "id": id, "name": name, "arguments": arguments}


def finished(calls: Iterable[ToolCallPart]) -> list[ToolCallPart]:
    """Storable calls, each with an id of its own, whether or not the server gave it one."""
    by_id: dict[str, ToolCallPart] = {}
    for call in calls:
        call = call.copy()
        call["id"] = storable(call["id"])
        if not call["id"] or call["id"] in by_id:
            call["id"] = f"call_{uuid.uuid4().hex[:24]}"
        call["name"] = storable(call["name"]) or "unnamed"
        call["arguments"] = storable(call["arguments"]) or "{}"
        by_id[call["id"]] = call
    return list(by_id.values())


def arguments_of(call: ToolCallPart) -> dict[str, Any]:
    """Servers refuse a history whose arguments are no object. The call's result says what was wrong."""
    try:
        arguments = orjson.loads(call["arguments"])
    except orjson.JSONDecodeError:
        return {}
    return arguments if isinstance(arguments, dict) else {}


def sign(call: ToolCallPart, signer: str, state: str) -> None:
    call["signature"] = f"{signer}:{storable(state)}"


def signature_of(call: ToolCallPart, signer: str) -> str:
    """A thread can change its model, and one provider would refuse another's signature."""
    signed_by, _, state = call.get("signature", "").partition(":")
    return state if signed_by == signer else ""


def signer_of(spec: ModelSpec) -> str:
    """For the APIs that many servers speak, none of which takes another's state."""
    return f"{spec.api}-{hashlib.sha256(f'{spec.address} {spec.name}'.encode()).hexdigest()[:12]}"
