"""Reads a thread a page at a time, at a cost that doesn't grow with its length."""

from dataclasses import dataclass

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
    page: list[Message] = []
    size = 0
    with reading():
        for message in branch.reverse()[:limit]:
            page.append(overlay(message))
            size += sum(len(value) for part in message.parts for value in part.values() if type(value) is str)
            if size > PAGE_CHARACTERS and len(page) >= 2:
                break
        queued = list(messages.queued().select_related("turn")) if before is None else []
    return Page([*reversed(page), *queued], (page[-1].position or None) if page else None)
