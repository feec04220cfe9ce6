"""Makes any text fit for UTF-8 and for every database."""

import re
from typing import Any

MAX_DEPTH = 200

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """Join surrogate pairs, and replace NUL and lone surrogates with U+FFFD."""
    if (text.isascii() and "\x00" not in text) or not _UNSTORABLE.search(text):
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace").replace("\x00", "\ufffd")


def storable_json(value: Any, depth: int = MAX_DEPTH) -> Any:
    """The same for every string in parsed JSON. Raises `RecursionError` if it nests too deep."""
    if isinstance(value, str):
        return storable(value)
    if not isinstance(value, dict | list):
        return value
    if depth == 0:
        raise RecursionError(f"it nests more than {MAX_DEPTH} deep")
    if isinstance(value, list):
        return [storable_json(item, depth - 1) for item in value]
    return {storable(key): storable_json(item, depth - 1) for key, item in value.items()}
