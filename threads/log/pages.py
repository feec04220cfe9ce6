"""Reads a thread a page at a time, at a cost that doesn't grow with its length."""

from collections.abc import Container, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from uuid import UUID

from django.utils.translation import gettext as _

from threads.log.overlay import LATEST, overlay
from threads.log.shape_types import MessageShape
from threads.log.shapes import lean_shape, message_shape
from threads.log.transactions import reading
from threads.models import Message, Thread
from threads.models.ids import parse_id
from threads.models.prepared import Prepared
from threads.refusals import NotFound

PAGE_MESSAGES = 50
PAGE_CHARACTERS = 500_000
QUEUE_CHARACTERS = 250_000
"""The share of a page that whole queued prompts may take."""
BEGINNING_CHARACTERS = 500

_queued = Prepared(
    lambda thread: Message.objects.filter(thread=thread).queued().select_related("author", "turn")
)
_branch_before = Prepared(
    lambda thread, before, limit: (
        Message.objects.filter(thread=thread, position__lt=before)
        .branch()
        .select_related("author")
        .reverse()[:limit]
    )
)


@dataclass(frozen=True, slots=True)
class Page:
    messages: list[Message]
    """Oldest first; on the latest page, queued prompts follow."""
    earlier: int | None
    """The `before` of the page that precedes this one."""
    shortened: Container[UUID] = ()
    """The queued prompts of which `shapes` gives only the beginning."""

    def shapes(self, lean: bool = False) -> list[Mapping[str, object]]:
        shape = lean_shape if lean else message_shape
        return [
            {**shape(_beginning(message)), "shortened": True}
            if message.id in self.shortened
            else shape(message)
            for message in self.messages
        ]


def characters(message: Message) -> int:
    return characters_in([message.parts, message.mentions, message.attachments])


def characters_in(value: object) -> int:
    """Those of the strings among the values of some JSON."""
    if isinstance(value, dict):
        return sum(map(characters_in, value.values()))
    if isinstance(value, list):
        return sum(map(characters_in, value))
    return len(value) if isinstance(value, str) else 0


def read_page(thread: Thread, before: int | None = None, limit: int = PAGE_MESSAGES, taken: int = 0) -> Page:
    """A page ends early once it is large, but holds at least the last prompt and its answer.

    `taken` is how many characters of its room go to what is sent with it.
    """
    with reading():
        queued = _queued(thread.id) if before is None else []
        shortened, size = _fit(queued)
        branch = _branch_before(thread.id, LATEST if before is None else min(before, LATEST), limit=limit)
        page = _fill(branch, taken + size)
    return Page([*page.messages, *queued], page.earlier, shortened)


def read_message(thread: Thread, id: str) -> MessageShape:
    missing = _("There is no such message.")
    with reading():
        if (message := thread.messages.filter(id=parse_id(id, missing)).first()) is None:
            raise NotFound(missing)
        return message_shape(overlay(message))


def read_other_page(
    thread: Thread, shared: int, rest: Sequence[UUID], before: int | None = None, limit: int = PAGE_MESSAGES
) -> Page:
    """Of the branch that leaves the active one after `shared` messages, and goes on with those in `rest`.

    Each message has the position that it would have if that branch were active.
    """
    end = shared + len(rest) if before is None else min(before, shared + len(rest))
    positions = {rest[at - shared]: at for at in range(max(shared, end - limit), end)}
    messages = thread.messages.select_related("author")
    with reading():
        own = messages.in_bulk(positions)
        above = messages.branch().filter(position__lt=min(shared, end)).reverse()[: limit - len(own)]
        for id, message in own.items():
            message.position = positions[id]
        return _fill([*(own[id] for id in reversed(positions)), *above])


def _fit(queued: Iterable[Message]) -> tuple[set[UUID], int]:
    """Which prompts have no room to be whole, and the size of all as they are shown."""
    shortened, size = set(), 0
    for message in queued:
        if size + characters(message) > QUEUE_CHARACTERS and len(message.text) > BEGINNING_CHARACTERS:
            shortened.add(message.id)
        size += characters(_beginning(message) if message.id in shortened else message)
    return shortened, size


def _beginning(prompt: Message) -> Message:
    short = copy(prompt)
    short.parts = [{"type": "text", "text": f"{prompt.text[:BEGINNING_CHARACTERS]}…"}]
    return short


def _fill(latest_first: Iterable[Message], size: int = 0) -> Page:
    page: list[Message] = []
    for message in latest_first:
        page.append(overlay(message))
        size += characters(message)
        if size > PAGE_CHARACTERS and len(page) >= 2:
            break
    return Page(page[::-1], (page[-1].position or None) if page else None)
