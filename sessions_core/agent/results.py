"""Turns what a tool returned into a part, and that part into what the model reads."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from sessions_core.agent.steps import result_of
from sessions_core.parts import AttachmentShape, Part, SourceShape, ToolCallPart, ToolResultPart, sources_of
from sessions_core.ports import Recorder
from sessions_core.text import storable
from sessions_core.tools import Source, ToolError, ToolResult

logger = logging.getLogger(__name__)

MAX_FILES = 10
MAX_SOURCES = 50
TITLE_CHARACTERS = 300


def source_numbers(parts: Iterable[Part]) -> Iterator[int]:
    """The numbers that follow theirs, so that none stands for two sources that the model sees."""
    return count(max((source["n"] for source in sources_of(parts)), default=0) + 1)


async def result_part(
    call: ToolCallPart, result: ToolResult, characters: int, numbers: Iterator[int], recorder: Recorder
) -> ToolResultPart:
    """The text and the sources share `characters`. Whatever is left out, the content says so."""
    files, notes = await _store(result, recorder)
    sources = result.sources[:MAX_SOURCES]
    if excess := len(result.sources) - len(sources):
        notes.append(f"[Sources left out: {excess:,}. A result has at most {MAX_SOURCES}.]")
    for_text = max(characters // 2, characters - sum(len(source.text) for source in sources))
    part = result_of(call, "\n".join([capped(result.text, for_text), *notes]))
    if files:
        part["files"] = files
    if sources:
        each = _longest_that_fits(sources, characters - min(len(result.text), for_text))
        part["sources"] = [source_shape(source, next(numbers), each) for source in sources]
    return part


def source_shape(source: Source, number: int, characters: int) -> SourceShape:
    title, text = capped(source.title, TITLE_CHARACTERS), capped(source.text, characters)
    if source.url:
        return {"n": number, "title": title, "text": text, "url": storable(source.url)}
    return {
        "n": number,
        "title": title,
        "text": text,
        "file": storable(source.file or ""),
        "page": source.page,
    }


def capped(text: str, characters: int) -> str:
    if (excess := len(text) - characters) > 0:
        text = f"{text[:characters]}\n[Cut off here: {excess:,} more characters.]"
    return storable(text)


def for_the_model(result: ToolResultPart) -> ToolResultPart:
    """Providers have no place for a result's files and sources, so those are written into its text."""
    if "files" not in result and "sources" not in result:
        return result
    blocks = [result["content"]]
    if files := result.get("files"):
        names = ", ".join(json.dumps(file["name"], ensure_ascii=False) for file in files)
        blocks.append(f"Files attached to the thread: {names}.")
    if sources := result.get("sources"):
        blocks.append(f"Sources. Cite one by its number, like [{sources[0]['n']}].")
        blocks += map(_quoted, sources)
    told = result.copy()
    told["content"] = "\n\n".join(filter(None, blocks))
    return told


def _quoted(source: SourceShape) -> str:
    place = source.get("url") or f"file {source.get('file')}"
    if page := source.get("page"):
        place += f", page {page}"
    return f"[{source['n']}] {source['title']} ({place})\n{source['text']}".rstrip()


def _longest_that_fits(sources: Sequence[Source], characters: int) -> int:
    """Short passages stay whole, and the long ones share what is left."""
    for index, length in enumerate(sorted(len(source.text) for source in sources)):
        if length > (share := characters // (len(sources) - index)):
            return share
        characters -= length
    return max(len(source.text) for source in sources)


async def _store(result: ToolResult, recorder: Recorder) -> tuple[list[AttachmentShape], list[str]]:
    """The tool has run, so a file that can't be stored costs only itself."""
    stored, notes = list(result.stored[:MAX_FILES]), []
    for name, content in result.files[: MAX_FILES - len(stored)]:
        left_out = f"The file “{storable(name[:TITLE_CHARACTERS])}” was left out."
        try:
            stored.append(await recorder.store_file(name, content))
        except ToolError as error:
            notes.append(f"[{left_out} {error}]")
        except Exception:
            logger.exception("A tool's file could not be stored")
            notes.append(f"[{left_out} It could not be stored; the server's log has the cause.]")
    if (excess := len(result.stored) + len(result.files) - MAX_FILES) > 0:
        notes.append(f"[Files left out: {excess:,}. A result has at most {MAX_FILES}.]")
    return stored, notes
