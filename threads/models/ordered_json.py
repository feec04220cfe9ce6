"""Stores JSON as one JSON string, since PostgreSQL would sort the keys of its objects.

A model writes an answer's fields in the order of its schema, and that order changes what it writes.
"""

import json
from typing import Any


class OrderedEncoder(json.JSONEncoder):
    def encode(self, o: Any) -> str:
        return json.dumps(super().encode(o))


class OrderedDecoder(json.JSONDecoder):
    def decode(self, s: str, *args: Any, **kwargs: Any) -> Any:
        value = super().decode(s, *args, **kwargs)
        return json.loads(value) if isinstance(value, str) else value
