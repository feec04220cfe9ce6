"""A thread's active branch as Markdown for people to read."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import chain

from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.translation import gettext as _

from sessions_core.parts import AttachmentShape, Part, SourceShape
from threads import times
from threads.log.overlay import overlay
from threads.models import Message, Thread
from threads.users import name_of

_MARKS = re.compile(r"[\\`*_\[\]<>#|~$&]")
_FENCE = re.compile(r"^( {0,3})(`{3,}(?=[^`\n]*$)|~{3,})(.*)$", re.MULTILINE)


def as_transcript(thread: Thread) -> Iterator[bytes]:
    exported = _("Exported on %(time)s.") % {"time": _time(timezone.now())}
    yield f"# {_plain(thread.title or thread.preview or _('New chat'))}\n\n{exported}\n".encode()
    messages = thread.messages.select_related("author")
    for message in chain(messages.branch().iterator(500), messages.waiting_notes()):
        yield "".join(f"\n{block}\n" for block in _blocks(overlay(message))).encode()


def _blocks(message: Message) -> Iterator[str]:
    if message.role == Message.Role.USER:
        author = name_of(message.author) if message.author else _("User")
        if message.note:
            author = _("Note from %(name)s") % {"name": author}
    else:
        author = f"{_('Assistant')} ({message.model})" if message.model else _("Assistant")
    yield f"## {_plain(author)} · {_time(message.created_at)}"
    yield from map(_file, message.attachments)
    for mention in message.mentions:
        yield "> " + _("Mentions: %(title)s") % {"title": _plain(mention["title"])}
    for part in message.parts:
        yield from _part(part)
    if message.ending:
        yield f"> {message.get_ending_display()}"
    if message.status != Message.Status.COMPLETE and not message.note:
        state = _("This answer is not complete (%(status)s).") % {"status": message.get_status_display()}
        yield f"> {state} {_plain(message.error['detail'] if message.error else '')}".rstrip()


def _part(part: Part) -> Iterator[str]:
    if part["type"] == "tool_call":
        label = _("Call to %(name)s") % {"name": _plain(part["name"])}
        if approver := part.get("approved_by"):
            label += ", " + _("approved by %(name)s") % {"name": _plain(approver)}
        yield f"**{label}**\n\n{_fenced(part['arguments'])}"
    elif part["type"] == "tool_result":
        label = _("Error from %(name)s") if part["is_error"] else _("Result of %(name)s")
        label %= {"name": _plain(part["name"])}
        if answerer := part.get("answered_by"):
            label += ", " + _("answered by %(name)s") % {"name": _plain(answerer)}
        yield f"**{label}**\n\n{_fenced(part['content'])}"
        yield from map(_file, part.get("files", ()))
        yield from map(source_block, part.get("sources", ()))
    elif part["type"] == "notice":
        yield f"> {_plain(part['text'])}"
    elif part["type"] == "text" and part["text"].strip():
        yield _closed(part["text"].strip("\n"))


def _file(file: AttachmentShape) -> str:
    facts = {"name": _plain(file["name"]), "size": filesizeformat(file["size"])}
    return "> " + _("File: %(name)s (%(size)s)") % facts


def source_block(source: SourceShape) -> str:
    page = source.get("page")
    place = _("page %d") % page if page else source.get("url")
    head = "> " + _plain(f"[{source['n']}] {source['title']}" + (f", {place}" if place else ""))
    return f"{head}\n>\n> {_plain(source['text'])}" if source["text"].strip() else head


def _time(moment: datetime) -> str:
    return f"{times.local(moment):%Y-%m-%d %H:%M %Z}"


def _plain(text: str) -> str:
    """On one line, with nothing that Markdown would act on."""
    return _MARKS.sub(r"\\\g<0>", " ".join(text.split()))


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def _closed(text: str) -> str:
    """An answer that was stopped inside a code block would make code of all that follows it."""
    opened = ""
    for indent, fence, rest in _FENCE.findall(text):
        if not opened:
            opened = indent + fence
        elif fence.startswith(opened.lstrip()) and not rest.strip():
            opened = ""
    return f"{text}\n{opened}" if opened else text
