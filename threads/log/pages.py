"""Reads a thread a page at a time, at a cost that doesn't grow with its length."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from uuid import UUID

from threads.log.overlay import overlay
from threads.log.transactions import reading
from threads.models import Message, Thread

PAGE_MESSAGES = 50
PAGE_CHARACTERS = 500_000


@dataclass(frozen=True, slots=True)
class Page:
    messages: list[Message]
    """Oldest first; on the latest page, queued prompts follow."""
    earlier: int | None
    """The `before` of the page that precedes this one."""


def read_page(thread: Thread, before: int | None = None, limit: int = PAGE_MESSAGES) -> Page:
    """A page ends early once it is large, but holds at least the last prompt and its answer."""
    messages = thread.messages.select_related("author")
    branch = messages.branch() if before is None else messages.branch().filter(position__lt=before)
    with reading():
        page = _fill(branch.reverse()[:limit])
        queued = list(messages.queued().select_related("turn")) if before is None else []
    return Page([*page.messages, *queued], page.earlier)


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


def _fill(latest_first: Iterable[Message]) -> Page:
    page: list[Message] = []
    size = 0
    for message in latest_first:
        page.append(overlay(message))
        size += sum(len(value) for part in message.parts for value in part.values() if type(value) is str)
        if size > PAGE_CHARACTERS and len(page) >= 2:
            break
    return Page(page[::-1], (page[-1].position or None) if page else None)
