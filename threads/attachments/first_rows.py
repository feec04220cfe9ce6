"""The first rows of a table, from the start of its extract, at the same cost however large the file is."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import IO, TypedDict

from threads.attachments.models import Attachment

READ_BYTES = 64 * 1024
MAX_ROWS = 11
MAX_COLUMNS = 50
SAMPLED_ROWS = 50
WORKBOOK = re.compile(r"spreadsheet|ms-excel")


class FirstRows(TypedDict):
    sheet: str | None
    rows: list[list[str]]
    more_rows: bool
    more_columns: bool


def is_table(attachment: Attachment) -> bool:
    delimited = attachment.media_type == "text/plain" and attachment.name.lower().endswith((".csv", ".tsv"))
    return attachment.kind == Attachment.Kind.TEXT and (delimited or _is_workbook(attachment))


def first_rows(attachment: Attachment, extract: IO[bytes]) -> FirstRows:
    start = extract.read(READ_BYTES + 1)
    text = start[:READ_BYTES].decode(errors="ignore")  # The cut may fall inside a character.
    sheet, found = _first_sheet(text) if _is_workbook(attachment) else (None, _records(text, attachment.name))
    rows = list(islice(found, MAX_ROWS + 1))
    more = len(rows) > MAX_ROWS or (len(start) > READ_BYTES and not _has_later_sheet(text, sheet))
    if more:
        rows = rows[:-1]  # It is one too many, or it is cut.
    return {
        "sheet": sheet,
        "rows": [row[:MAX_COLUMNS] for row in rows],
        "more_rows": more,
        "more_columns": any(len(row) > MAX_COLUMNS for row in rows),
    }


def _is_workbook(attachment: Attachment) -> bool:
    return bool(WORKBOOK.search(attachment.media_type))


def _records(text: str, name: str) -> Iterator[list[str]]:
    """Where the decimal mark is a comma, a CSV file has semicolons. Other lines may precede its header."""

    def split(delimiter: str) -> Iterator[list[str]]:
        return filter(None, csv.reader(io.StringIO(text), delimiter=delimiter))

    def even_rows(delimiter: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in islice(split(delimiter), SAMPLED_ROWS) if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    return split("\t" if name.lower().endswith(".tsv") else max("\t;,", key=even_rows))


def _first_sheet(text: str) -> tuple[str | None, Iterator[list[str]]]:
    """The first one that has rows, as `sheet_text` wrote it."""
    if not (found := re.search(r"^\[Sheet: (.*)\]\n((?:\|.*\n?)+)", text, re.MULTILINE)):
        return None, iter(())
    lines = found[2].rstrip("\n").split("\n")
    return found[1], ([cell.strip().replace("¦", "|") for cell in line.split("|")[1:-1]] for line in lines)


def _has_later_sheet(text: str, sheet: str | None) -> bool:
    return sheet is not None and "\n[Sheet: " in text.partition(f"[Sheet: {sheet}]")[2]
