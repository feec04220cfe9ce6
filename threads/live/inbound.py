"""Reads the JSON that clients send, in a frame or in a request's body."""

import json
import math
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from sessions_core.text import MAX_DEPTH, storable_json
from threads.refusals import Invalid

T = TypeVar("T")


def parse_json(data: str | bytes) -> dict[str, Any]:
    """One JSON object, in which every string is fit to store."""
    if not isinstance(parsed := parse_value(data), dict):
        raise Invalid(_("The JSON must be an object."))
    return parsed


def parse_value(data: str | bytes) -> Any:
    try:
        text = data if isinstance(data, str) else data.decode("utf-8-sig")
        return storable_json(json.loads(text, parse_float=_finite, parse_constant=_finite))
    except RecursionError:
        raise Invalid(_("JSON may nest at most %d deep.") % MAX_DEPTH) from None
    except ValueError as error:
        raise Invalid(_("That is no JSON in UTF-8: %s") % error) from None


def optional(fields: dict[str, Any], name: str, kind: type[T]) -> T | None:
    value = fields.get(name)
    if value is not None and type(value) is not kind:
        expected = {
            str: _("a string"),
            int: _("a whole number"),
            bool: _("true or false"),
            list: _("a list"),
            dict: _("an object"),
        }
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
