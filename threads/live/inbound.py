"""Reads the JSON that clients send, in a frame or in a request's body."""

import json
import math
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from sessions_core.text import storable
from threads.refusals import Invalid

T = TypeVar("T")

MAX_DEPTH = 200


def parse_json(data: str | bytes) -> dict[str, Any]:
    """One JSON object, in which every string is fit to store."""
    try:
        text = data if isinstance(data, str) else data.decode("utf-8-sig")
        parsed = json.loads(text, parse_float=_finite, parse_constant=_finite)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise Invalid(_("That is no JSON in UTF-8: %s") % error) from None
    if not isinstance(parsed, dict):
        raise Invalid(_("The JSON must be an object."))
    cleaned: dict[str, Any] = _clean(parsed, MAX_DEPTH)
    return cleaned


def optional(fields: dict[str, Any], name: str, kind: type[T]) -> T | None:
    value = fields.get(name)
    if value is not None and type(value) is not kind:
        expected = {str: _("a string"), int: _("a whole number"), bool: _("true or false"), list: _("a list")}
        raise Invalid(_("“%(field)s” must be %(kind)s.") % {"field": name, "kind": expected[kind]}, name)
    return value


def required(fields: dict[str, Any], name: str, kind: type[T]) -> T:
    if (value := optional(fields, name, kind)) is None:
        raise Invalid(_("“%(field)s” is required.") % {"field": name}, name)
    return value


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(_("a number is out of range"))
    return number


def _clean(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return storable(value)
    if not isinstance(value, dict | list):
        return value
    if depth == 0:
        raise _too_deep()
    if isinstance(value, list):
        return [_clean(item, depth - 1) for item in value]
    return {storable(key): _clean(item, depth - 1) for key, item in value.items()}


def _too_deep() -> Invalid:
    return Invalid(_("JSON may nest at most %d deep.") % MAX_DEPTH)
