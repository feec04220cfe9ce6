"""Takes values from an export, where any of them may be missing or of the wrong type."""

import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any
from urllib.parse import quote
from uuid import UUID

from django.utils.translation import gettext as _

from sessions_core.parts import DeltaKind, Part, ToolResultPart
from sessions_core.text import storable
from threads import times
from threads.search.words import fold

Object = dict[str, Any]

EARLIEST = datetime(1971, 1, 1, tzinfo=UTC)
LATEST_SECONDS = 10**11
"""A larger number counts milliseconds."""


class Broken(Exception):
    """A conversation can't be read, for the reason given."""


def text(value: object) -> str:
    return storable(value) if isinstance(value, str) else ""


def key(value: object) -> str | None:
    return str(value) if isinstance(value, int) else text(value) or None


def speaker(value: object) -> str:
    return fold(text(value)).strip(" .")


def role(value: object) -> str:
    """Empty for instructions, which no source shows. Whatever else isn't the person's joins the answer."""
    if (name := speaker(value)) in ("", "system", "developer"):
        return ""
    return "user" if name in ("user", "human") else "assistant"


def uuid(value: object) -> UUID | None:
    try:
        return UUID(text(value))
    except ValueError:
        return None


def mapping(value: object) -> Object:
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def objects(value: object) -> list[Object]:
    return [item for item in items(value) if isinstance(item, dict)]


def storable_output(value: object, depth: int = 100) -> object:
    """An answer's JSON, within the limits that its check would have set."""
    if depth < 0 or (isinstance(value, int | float | Decimal) and not -(2**63) < value < 2**63):
        raise Broken(_("One of its answers has an output that nests too deep, or holds too large a number."))
    if isinstance(value, dict):
        return {text(name): storable_output(item, depth - 1) for name, item in value.items()}
    if isinstance(value, list):
        return [storable_output(item, depth - 1) for item in value]
    if isinstance(value, str):
        return storable(value)
    return float(value) if isinstance(value, Decimal) else value


def listed_messages(value: object) -> list[Object]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise Broken(_("Its messages are not in the form that its source writes."))
    return value


def keyed_messages(value: object) -> dict[str, Object]:
    messages = listed_messages(list(value.values()) if isinstance(value, dict) else None)
    return dict(zip(map(text, mapping(value)), messages, strict=True))


def moment(value: object) -> datetime | None:
    """From ISO 8601, seconds or milliseconds. A time to come, which would pin a thread on top, is now."""
    try:
        if isinstance(value, str) and not value.replace(".", "", 1).isdigit():
            found = datetime.fromisoformat(value)
            found = found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
        elif isinstance(value, str | int | Decimal):
            number = float(value)
            found = datetime.fromtimestamp(number / 1000 if number > LATEST_SECONDS else number, UTC)
        else:
            return None
    except (ValueError, OverflowError, OSError):
        return None
    return times.as_stored(min(found, datetime.now(UTC))) if found >= EARLIEST else None


def written(kind: DeltaKind, value: object) -> list[Part]:
    return [{"type": kind, "text": text(value)}] if text(value).strip() else []


def joined(value: object) -> str:
    """A string, or the text of a list of blocks."""
    return text(value) or "\n\n".join(filter(None, (text(block.get("text")) for block in objects(value))))


def link(title: object, address: object) -> str:
    """In Markdown. Without a web address, just the title."""
    words, url = " ".join(text(title).split()), text(address)
    if not url.startswith(("http://", "https://")):
        return words
    label = re.sub(r"[\[\]\\]", r"\\\g<0>", words or url)
    return f"[{label}]({quote(url, safe='%/:?#@!$&*+,;=~')})"


def source_list(sources: Iterable[tuple[object, object]]) -> str:
    """Titles and addresses, to follow an answer."""
    links = dict.fromkeys(filter(None, (link(*source) for source in sources)))
    return "\n".join([f"\n\n{_('Sources:')}", *(f"- {each}" for each in links)]) if links else ""


def file_list(names: Iterable[object], after: str) -> str:
    """Stands for files that the export names but doesn't hold."""
    listed = "\n".join(f"[{name}]" for name in dict.fromkeys(map(text, names)) if name)
    return f"\n\n{listed}" if listed and after.strip() else listed


def call(id: object, name: object, arguments: object) -> Part:
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments or {}, ensure_ascii=False, default=float)
    return {"type": "tool_call", "id": text(id), "name": text(name), "arguments": text(arguments)}


def result(id: object, content: object, is_error: object = False) -> ToolResultPart:
    failed = is_error is True
    return {"type": "tool_result", "id": text(id), "name": "", "content": joined(content), "is_error": failed}
