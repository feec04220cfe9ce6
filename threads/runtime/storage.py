"""The database behind the ports of `sessions_core`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, cast

from sessions_core import ports
from sessions_core.model import Delta
from threads.actions import turns
from threads.actions.summaries import store_summary
from threads.log.transactions import reading
from threads.models import Message, Thread
from threads.refusals import NotFound
from threads.runtime.journal import Pen
from threads.runtime.lanes import Lanes
from threads.runtime.models import Models

DEFAULT_AGENT = "default"


def entries(thread: Thread, messages: Iterable[Message]) -> list[ports.Entry]:
    """Prompts carry their authors' names where the thread has more than one person."""
    messages = list(messages)
    shared = len({m.author_id for m in messages if m.author_id}) > 1 or thread.members.count() > 1
    return [
        ports.Entry(
            str(message.id),
            cast(Literal["user", "assistant"], message.role),
            message.parts,
            message.author.get_username() if shared and message.author else None,
        )
        for message in messages
    ]


def existing(thread_id: str) -> Thread:
    if (thread := Thread.objects.existing().filter(id=thread_id).first()) is None:
        raise NotFound
    return thread


@dataclass(frozen=True)
class Storage:
    lanes: Lanes
    models: Models

    async def load(self, thread_id: str) -> ports.Profile:
        thread = await self.lanes.read(existing, thread_id)
        return ports.Profile(DEFAULT_AGENT, self.models.for_chat().name, thread.generation)

    async def read(self, thread_id: str) -> ports.SummaryInput:
        return ports.SummaryInput(
            self.models.for_summaries(), *await self.lanes.read(_unsummarized, thread_id)
        )

    async def store(self, thread_id: str, summary: ports.Summary, model: str) -> ports.Summary:
        stored = await self.lanes.write(store_summary, thread_id, summary.through, summary.text, model)
        if stored is None:
            raise ports.Superseded
        return ports.Summary(stored.text, summary.through)


def _unsummarized(thread_id: str) -> tuple[ports.Summary | None, list[ports.Entry]]:
    with reading():
        thread = existing(thread_id)
        messages = thread.messages.branch().exclude(status=Message.Status.STREAMING).select_related("author")
        if (summary := thread.summaries.latest_on_branch()) is None:
            return None, entries(thread, messages)
        later = messages.filter(position__gt=summary.through.position)
        return ports.Summary(summary.text, str(summary.through_id)), entries(thread, later)


class TurnRecorder:
    def __init__(self, pen: Pen) -> None:
        self._pen = pen

    def write(self, delta: Delta) -> None:
        self._pen.write(delta)

    async def notice(self, text: str) -> None:
        await self._pen.apply(turns.set_notice, text)
