"""The agent's way to a project's files and a thread's attachments. Access is checked at each call."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from sessions_core.tools import Call, Source, Tool, ToolError, ToolResult, from_function
from threads import runtime
from threads.attachments.models import Attachment
from threads.knowledge.access import File, Reach, numbered_passages, reach_of
from threads.knowledge.models import Document, Stage
from threads.knowledge.passages import Passage
from threads.knowledge.search.client import QUERY_CHARACTERS, Search, Searches
from threads.models import Agent
from threads.models.ids import parse_id
from threads.refusals import NotFound, Refusal
from threads.runtime.storage import existing

RESULTS = 8
READ_CHARACTERS = 12_000
READ_PAGES = 20
LISTED_FILES = 200
BARRED = (
    "This chat can’t use the project’s files, since somebody here is no member of the project. "
    "Add them to the project, or remove them from the chat."
)
BARRED_TO_THE_AGENT = (
    "This chat can’t use the agent’s files, since somebody here is no member of the project that holds them. "
    "An owner of that project can add them."
)


async def search_files(query: str, call: Call) -> ToolResult:
    """Search the files of this project and this conversation, by words and by meaning.

    Use it before you answer anything that the team's documents may cover. Write the query in the language of
    the files. It gives the best passages, which you cite by their numbers.
    """
    reach = await call.in_thread(lambda: _reach(call))
    projects = [*map(str, reach.projects)]
    search: Search = {
        "project": projects[0] if projects else None,
        "other_projects": projects[1:],
        "attachments": [*map(str, reach.attachments)],
        "query": query[:QUERY_CHARACTERS],
        "limit": RESULTS,
    }
    try:
        found = await runtime.current().chore(Searches).find(call.username, search)
    except Refusal as refusal:
        raise ToolError(refusal.detail) from None
    if (await call.in_thread(lambda: _reach(call))).projects != reach.projects:
        raise ToolError("Who may read the files changed during the search. Search again.")
    sources, room = list[Source](), call.result_characters * 0.8
    for hit in found["hits"]:
        if (room := room - len(hit["text"])) < 0 and sources:
            break
        sources.append(Source(hit["name"], hit["text"], file=hit["file"], page=hit["page"]))
    remarks = await call.in_thread(lambda: [*_remarks(reach, sources)])
    return ToolResult("\n".join(filter(None, [found["note"], *remarks])), sources=sources)


def read_file(call: Call, file: str = "", page: int | None = None, start: int = 0) -> ToolResult:
    """Read a file of this project or this conversation, by its id or its name. Without `file`, list them.

    It reads from the beginning, from `page`, or from the `start` that an earlier result told you.
    """
    reach = _reach(call)
    if not file.strip():
        return ToolResult(_listing(reach))
    found = _find(reach, file.strip())
    if isinstance(found, Document) and found.stage != Stage.READ:
        raise ToolError(found.note or "That file has not been read yet. Try again later.")
    if not (0 <= start < 2**31 and 0 <= (page or 0) < 2**31):
        raise ToolError("`page` counts from 1, and `start` from 0.")
    taken: list[Passage] = []
    room, onward = min(READ_CHARACTERS, call.result_characters * 0.8), "This is the end of the file."
    for number, passage in numbered_passages(found, start, page):
        room -= len(passage.shown)
        if taken and (room < 0 or (passage.page or 0) - (taken[0].page or 0) >= READ_PAGES):
            onward = f"To read on, call again with start={number}."
            break
        taken.append(passage)
    if not taken:
        raise ToolError("The file has no text there. It may end earlier, or have no pages.")
    sources = [
        Source(
            found.name,
            (taken[0].heading * (not index) + "".join(each.text for each in run)).strip(),
            file=str(found.id),
            page=at,
        )
        for index, (at, run) in enumerate(groupby(taken, lambda passage: passage.page))
    ]
    return ToolResult(f"{found.note}\n{onward}".strip(), sources=sources)


def _reach(call: Call) -> Reach:
    thread = existing(call.thread_id)
    answering = Agent.objects.filter(name__in=thread.turns.active().values("agent"))
    return reach_of(thread, answering.first())


def _caveat(reach: Reach) -> str:
    return " ".join(BARRED if whose == "thread" else BARRED_TO_THE_AGENT for whose in reach.barred)


def _remarks(reach: Reach, sources: list[Source]) -> Iterator[str]:
    if not sources:
        yield "No passage matches."
    if reach.barred:
        yield _caveat(reach)
    if reach.projects:
        documents = Document.objects.filter(project__in=reach.projects)
        if waiting := documents.filter(stage__in=[Stage.WAITING, Stage.SCANNED]).count():
            yield f"Files that are still being read, and were not searched: {waiting}."
        for document in documents.filter(id__in=[source.file for source in sources]).exclude(note=""):
            yield f"About “{document.name}”: {document.note}"


def _files(reach: Reach, **condition: object) -> list[File]:
    attachments = Attachment.objects.filter(id__in=reach.attachments).filter(**condition).order_by("-id")
    documents = Document.objects.listed().filter(project__in=reach.projects, **condition).order_by("name")
    return [*attachments[: LISTED_FILES + 1], *documents[: LISTED_FILES + 1]]


def _listing(reach: Reach) -> str:
    lines = [f"{file.name} (file {file.id}) {file.note}".strip() for file in _files(reach)]
    if len(lines) > LISTED_FILES:
        lines[LISTED_FILES:] = ["There are more. Find them with search_files."]
    return "\n".join(filter(None, [*lines, _caveat(reach)])) or "There are no files."


def _find(reach: Reach, wanted: str) -> File:
    found = _files(reach, name=wanted) or _files(reach, name__endswith=f"/{wanted}")
    with suppress(NotFound):
        found = _files(reach, id=parse_id(wanted)) or found
    if len(found) > 1:
        choices = "; ".join(f"{file.name} (file {file.id})" for file in found[:10])
        raise ToolError(f"Several files have that name. Give the id of one: {choices}.")
    if not found:
        raise ToolError(_caveat(reach) or "There is no such file. Leave out `file` to list them.")
    return found[0]


SEARCH, READ = from_function(search_files, repeatable=True), from_function(read_file, repeatable=True)


def tools_for(reach: Reach) -> list[Tool]:
    return [replace(SEARCH, unasked=bool(reach.projects), caveat=_caveat(reach)), READ]
