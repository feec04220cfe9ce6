"""Usage records as CSV, streamed."""

import csv
import io
import unicodedata
from collections.abc import AsyncIterator

from django.db.models import QuerySet

from threads.usage.models import UsageRecord
from threads.users import name_of

COLUMNS = (
    "day,recorded,user,model,kind,ending,input_tokens,output_tokens,estimated,seconds,cost,thread,turn,"
    "cache_read_tokens,cache_write_tokens"
)
BLOCK_CHARACTERS = 2**16


def as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from reading the cell as a formula."""
    first = unicodedata.normalize("NFKC", cell)[:1]
    return f"'{cell}" if first and (first in "=+-@'" or first.isspace()) else cell


async def blocks(records: QuerySet[UsageRecord]) -> AsyncIterator[str]:
    block = io.StringIO()
    block.write(f"\N{BYTE ORDER MARK}{COLUMNS}\r\n")  # Excel reads UTF-8 only with the mark.
    # Quoted throughout, for the spreadsheets that would split a name at a semicolon.
    writer = csv.writer(block, quoting=csv.QUOTE_ALL)
    async for record in records.select_related("user").aiterator():
        writer.writerow(_row(record))
        if block.tell() > BLOCK_CHARACTERS:
            yield block.getvalue()
            block.seek(0)
            block.truncate()
    yield block.getvalue()


def _row(record: UsageRecord) -> list[object]:
    return [
        record.day,
        record.created_at.isoformat(timespec="seconds"),
        as_text(name_of(record.user)) if record.user else "",
        as_text(record.model),
        record.kind,
        record.reason,
        record.input_tokens,
        record.output_tokens,
        "yes" if record.estimated else "no",
        f"{record.seconds:.3f}",
        "" if record.cost is None else f"{record.cost:f}",
        record.thread,
        record.turn,
        record.cache_read_tokens,
        record.cache_write_tokens,
    ]
