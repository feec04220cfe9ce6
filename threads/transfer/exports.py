"""A thread as a file. Each export reads one moment of it, unfinished text included."""

import re
from collections.abc import Iterator
from itertools import chain
from uuid import UUID

import orjson
from django.db.models import F
from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from sessions_core.parts import prose_of, sources_of
from threads.actions.groups import groups_shape
from threads.log.overlay import overlay
from threads.log.shapes import members_shape, message_shape, summary_shape, time_shape
from threads.log.transactions import reading
from threads.models import Thread
from threads.refusals import NotFound
from threads.transfer.transcript import as_transcript, source_block

FORMAT, VERSION = "agentsite", 1
# File systems allow 255 bytes, and a character takes up to four.
NAME_LENGTH = 60
BATCH = 500


def as_markdown(thread: Thread) -> Iterator[bytes]:
    """The active branch."""
    for message in chain(thread.messages.branch().iterator(BATCH), thread.messages.waiting_notes()):
        parts = overlay(message).parts
        heading = "Note" if message.note else message.role.capitalize()
        blocks = [f"## {heading}", prose_of(parts), *map(source_block, sources_of(parts))]
        yield "".join(f"{block}\n\n" for block in blocks).encode()


def as_json(thread: Thread, **extra: object) -> Iterator[bytes]:
    """The whole tree, one message a line: the active branch in order, then the rest by age."""
    head = {
        "format": FORMAT,
        "version": VERSION,
        "exported_at": time_shape(timezone.now()),
        "thread": {
            "id": str(thread.id),
            "title": thread.title,
            "agent": thread.agent,
            "model": thread.model,
            "instructions": thread.instructions,
            "parent": thread.parent_id,
            "plan": thread.plan,
            "compaction": thread.compaction,
            "created_at": time_shape(thread.created_at),
            "active_at": time_shape(thread.active_at),
        },
        "members": members_shape(thread),
        "groups": groups_shape(thread.groups.all()),
        "summaries": [summary_shape(summary) for summary in thread.summaries.order_by("id")],
        **extra,
    }
    yield orjson.dumps(head).removesuffix(b"}") + b',"messages":['
    messages = thread.messages.select_related("author", "turn")
    messages = messages.order_by(F("position").asc(nulls_last=True), "created_at", "id")
    for number, message in enumerate(messages.iterator(BATCH)):
        yield (b",\n" if number else b"\n") + orjson.dumps(message_shape(overlay(message)))
    yield b"\n]}\n"


WRITERS = {
    "md": (as_markdown, "text/markdown; charset=utf-8"),
    "transcript.md": (as_transcript, "text/markdown; charset=utf-8"),
    "json": (as_json, "application/json"),
}


def download(thread_id: UUID, extension: str) -> HttpResponse:
    """The file is made whole before it is sent, so that a slow client holds no transaction open."""
    write, content_type = WRITERS[extension]
    with reading():
        if (thread := Thread.objects.existing().filter(id=thread_id).first()) is None:
            raise NotFound
        content = b"".join(write(thread))
    disposition = content_disposition_header(True, f"{file_stem(thread)}.{extension}")
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def file_stem(thread: Thread) -> str:
    """The title, less whatever a header, a path or a shell would take for more than text."""
    printable = "".join(c if c.isprintable() else " " for c in thread.title or thread.preview)
    words = re.sub(r"""[\\/:*?"<>|;%$`]""", " ", printable).split()
    return " ".join(words)[:NAME_LENGTH].strip(" .-") or "thread"
