"""Finds a trigger's key in a payload, by a JSON pointer (RFC 6901)."""

import json
import re

from django.utils.translation import gettext as _

from threads.actions.texts import clean_text
from threads.automation.models import POINTER_LENGTH
from threads.refusals import Invalid

POINTER = re.compile(r"(/([^/~]|~[01])*)*")
INDEX = re.compile(r"0|[1-9][0-9]*")


def clean_pointer(text: str) -> str:
    if not POINTER.fullmatch(pointer := clean_text(text, "key", POINTER_LENGTH, blank=True)):
        raise Invalid(_("The key must be a JSON pointer, such as /alert/id."), "key")
    return pointer


def value_at(pointer: str, payload: object) -> str:
    """As text, so that 7 and "7" are one. Empty where the payload has nothing, or null."""
    for step in pointer.split("/")[1:]:
        if isinstance(payload, dict):
            payload = payload.get(step.replace("~1", "/").replace("~0", "~"))
        elif isinstance(payload, list) and INDEX.fullmatch(step) and int(step) < len(payload):
            payload = payload[int(step)]
        else:
            return ""
    if payload is None:
        return ""
    return payload if isinstance(payload, str) else json.dumps(payload, ensure_ascii=False, sort_keys=True)
