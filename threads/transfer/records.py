"""Reads JSON of any size, one record at a time: each item of a list, or the one object that it is."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

import ijson
from django.utils.translation import gettext as _

from threads.refusals import Invalid, TooLarge

MAX_DEPTH = 200
RECORD_MEGABYTES = 64
VALUE_MEGABYTES = 20
VALUE_COST = 48
"""About what Python needs to hold a value, besides its characters."""
BLOCK = 2**17
PAIR_LENGTH = len(r"\ud83d\ude00")
_ESCAPE = re.compile(r"\\(?:\\|u[dD](?:[89abAB]\w\w\\u[dD][c-fC-F]\w\w|(?P<lone>[89a-fA-F]\w\w)))")


@dataclass(frozen=True, slots=True)
class Record:
    value: Any
    whole: bool
    """False for one that was too large, of which `value` is only the start."""


class Utf8:
    """Any JSON text as UTF-8, without the escapes of lone surrogates, which the parser garbles or rejects."""

    def __init__(self, file: IO[bytes]) -> None:
        encoding = json.detect_encoding(file.read(4))
        file.seek(0)
        self._text = io.TextIOWrapper(file, encoding, errors="replace", newline="")
        self._held = ""
        self.unparsed = 0

    def read(self, size: int) -> bytes:
        if not size:
            return b""
        if self.unparsed > VALUE_MEGABYTES * 2**20:
            raise TooLarge(_("One value in the file holds more than %d MB.") % VALUE_MEGABYTES)
        block = self._text.read(size)
        self.unparsed += len(block)
        text = self._held + block
        # An escape near the end may go on in the next block.
        end = len(text) - PAIR_LENGTH if len(block) == size else len(text)
        pieces, start = [], 0
        for escape in _ESCAPE.finditer(text):
            if escape.start() >= end:
                break
            end = max(end, escape.end())
            if escape["lone"]:
                pieces += [text[start : escape.start()], "\ufffd"]
                start = escape.end()
        self._held = text[end:]
        return "".join([*pieces, text[start:end]]).encode()


def records_in(file: IO[bytes]) -> Iterator[Record]:
    try:
        yield from _records(Utf8(file))
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        if "premature EOF" in str(error):
            raise Invalid(_("The file is cut off: its JSON ends too soon.")) from None
        raise Invalid(_("The file is not valid JSON: %s") % str(error).partition("\n")[0]) from None


def _records(source: Utf8) -> Iterator[Record]:
    stack: list[Any] = []
    floor = None
    """How deep the records lie."""
    key, room = "", RECORD_MEGABYTES * 2**20
    for event, value in ijson.basic_parse(source, buf_size=BLOCK):
        source.unparsed = 0
        if event == "map_key":
            key = value
            room -= len(key)
            continue
        if floor is None:
            floor = int(event == "start_array")
        if event in ("end_map", "end_array"):
            value = stack.pop()
        else:
            if opens := event in ("start_map", "start_array"):
                value = {} if event == "start_map" else []
            room -= VALUE_COST + (len(value) if event == "string" else 0)
            if len(stack) > floor and room >= 0:
                if isinstance(parent := stack[-1], dict):
                    parent[key] = value
                else:
                    parent.append(value)
            if opens:
                stack.append(value)
                if len(stack) > MAX_DEPTH:
                    raise TooLarge(_("The file’s JSON nests more than %d deep.") % MAX_DEPTH)
                continue
        if len(stack) == floor:
            yield Record(value, room >= 0)
            room = RECORD_MEGABYTES * 2**20
