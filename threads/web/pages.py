"""Fetches a page, has a child process find its text, and hands that out in parts."""

import json
import sys
import time
from dataclasses import dataclass, field

from sessions_core.pool import LineFull, Work, pool
from sessions_core.seats import asker
from sessions_core.tools import Call, Source, ToolError, ToolResult
from threads.attachments.extraction.confined import unpacked
from threads.attachments.extraction.extract import PAGE_MARK, Extract, Flaw, unusable
from threads.attachments.notes import note_on
from threads.web.fetching import Reply, fetch_page

READING_SECONDS = 120
PART_CHARACTERS = 20_000
THIN_CHARACTERS = 200
KEPT_PAGES, KEPT_SECONDS = 8, 600
NEEDS_SCRIPTS = "It probably needs JavaScript, which this tool doesn't run."
CAUSES: dict[Flaw, str] = {
    "binary": "The address gives a kind of file that this tool can't read.",
    "empty": "The page has no text.",
    "encrypted": "The file is encrypted.",
    "damaged": "The file seems to be damaged.",
    "costly": "Reading the page takes too much time or memory.",
}


@dataclass(frozen=True, slots=True)
class Page:
    address: str
    title: str
    text: str
    note: str
    read_at: float = field(default_factory=time.monotonic)


_unfinished: dict[tuple[str, str], Page] = {}
"""Long pages by thread and address, so that their parts are cut from one text. Losing one costs a request."""


async def read_part(address: str, start: int, call: Call) -> ToolResult:
    key = (call.thread_id, address)
    page = _unfinished.pop(key, None)
    if not (page and start and time.monotonic() - page.read_at < KEPT_SECONDS):
        page = await _page_of(await fetch_page(address))
    size = len(page.text)
    if start >= size:
        raise ToolError(f"The page has only {size:,} characters.")
    # A quarter stays free for the notes.
    end = _end_of_part(page.text, start, min(PART_CHARACTERS, call.result_characters * 3 // 4))
    onward = "This is the end of the page." if start else ""
    if end < size:
        onward = (
            f"This is {start:,} to {end:,} of {size:,} characters. To read on, call again with start={end}."
        )
        _unfinished[key] = page
        if len(_unfinished) > KEPT_PAGES:
            del _unfinished[next(iter(_unfinished))]
    text = _running_mark(page.text, start) + page.text[start:end]
    notes = [f"[{note}]" for note in (page.note, onward) if note]
    source = Source(page.title or page.address, url=page.address)
    return ToolResult("\n\n".join([text, *notes]), sources=[source])


def _end_of_part(text: str, start: int, room: int) -> int:
    """Between lines or words where it can, so that no link is cut in two."""
    if (end := start + room) >= len(text):
        return len(text)
    breaks = (text.rfind(gap, start + room // 2, end) + 1 for gap in "\n ")
    return next(filter(None, breaks), end)


def _running_mark(text: str, start: int) -> str:
    """A part that begins within a page of a PDF says which."""
    marks = [mark[0] for mark in PAGE_MARK.finditer(text, 0, start)]
    return marks[-1] if marks and not PAGE_MARK.match(text, start) else ""


async def _page_of(reply: Reply) -> Page:
    facts = json.dumps([reply.address, reply.media_type[:200], reply.charset[:50]])
    command = [sys.executable, "-P", "-m", "threads.web.main_text", facts]
    try:
        ended = await pool.submit(asker.get().person, Work(command, reply.body, seconds=READING_SECONDS))
    except LineFull:
        raise ToolError("Too many pages and files wait to be read. Try again in a moment.") from None
    if ended.status or ended.exceeded:
        raise _unreadable(unusable("costly" if ended.status < 0 or ended.exceeded else "damaged"), False)
    head, _, rest = ended.output.partition(b"\n")
    about, extract = json.loads(head), unpacked(rest)
    has_scripts = about.get("has_scripts", False)
    if extract.kind != "text":
        raise _unreadable(extract, has_scripts)
    text, note = extract.content.decode(), note_on(extract.flaws)
    if has_scripts and len(text) < THIN_CHARACTERS:
        note = f"The page has very little text. {NEEDS_SCRIPTS}"
    return Page(reply.address, about.get("title", ""), text, note)


def _unreadable(extract: Extract, has_scripts: bool) -> ToolError:
    if extract.media_type.startswith("image/"):
        return ToolError("The address gives an image, and this tool reads only text.")
    causes = [CAUSES.get(flaw) or note_on({flaw: what}) for flaw, what in extract.flaws.items()]
    return ToolError(" ".join([*causes, *[NEEDS_SCRIPTS] * has_scripts]))
