"""The database behind the ports of `sessions_core`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, cast
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db.models import prefetch_related_objects

from sessions_core import ports
from sessions_core.model import Model
from threads.actions import zones
from threads.actions.runs import permit_thread
from threads.actions.summaries import store_summary
from threads.log.overlay import overlay
from threads.log.transactions import reading
from threads.models import Member, Message, Role, Thread
from threads.models.ids import parse_id
from threads.models.prepared import Prepared
from threads.refusals import NotFound
from threads.runtime.catalog import ModelCatalog
from threads.runtime.lanes import Lanes
from threads.runtime.metering import MeteredModel
from threads.runtime.prompt_files import files_of
from threads.users import UserId, name_of

_existing = Prepared(lambda id: Thread.objects.existing().filter(id=id))
_branch_after = Prepared(
    lambda thread, position: Message.objects.filter(thread=thread, position__gt=position).branch()
)
_second_member = Prepared(lambda thread: Member.objects.filter(thread=thread).values_list("id")[1:2])


def entries(thread: Thread, messages: Iterable[Message]) -> list[ports.Entry]:
    """Prompts carry their authors' names where the thread has more than one person."""
    messages = list(messages)
    files = files_of(thread, messages)
    shared = len({m.author_id for m in messages if m.author_id}) > 1 or bool(_second_member(thread.id))
    if shared:
        prefetch_related_objects(messages, "author")
    return [
        ports.Entry(
            str(message.id),
            cast(Literal["user", "assistant"], message.role),
            message.parts,
            name_of(message.author) if (shared or message.note) and message.author else None,
            message.mentions,
            files.get(message.id, ()),
            _day_of(message) if message.role == Message.Role.ASSISTANT else None,
            is_note=bool(message.note),
        )
        for message in messages
    ]


def _day_of(answer: Message) -> ports.Day:
    own = answer.zone if answer.zone and zones.is_known(answer.zone) else None
    zone = own or settings.TIME_ZONE
    return ports.Day(answer.created_at.astimezone(ZoneInfo(zone)).date(), zone, own is not None)


def uncompacted(thread: Thread) -> tuple[ports.Summary | None, list[ports.Entry]]:
    """The active branch as the model gets it: the summary of its older part, and the messages after that."""
    summary, position = None, -1
    if compaction := thread.compaction:
        summary, position = ports.Summary(compaction["text"], compaction["through"]), compaction["position"]
    return summary, entries(thread, map(overlay, _branch_after(thread.id, position)))


def existing(thread_id: str) -> Thread:
    if (thread := _existing.first(parse_id(thread_id))) is None:
        raise NotFound
    return thread


def workspace_of(thread: Thread) -> str:
    """A project's threads share their tool connections; any other thread has its own."""
    return str(thread.project_id or thread.id)


@dataclass(frozen=True)
class Storage:
    lanes: Lanes
    models: ModelCatalog

    async def load(self, thread_id: str) -> ports.Profile:
        return await self.lanes.read(self._profile, thread_id)

    async def read(self, thread_id: str) -> ports.SummaryInput:
        return await self.lanes.read(self._unsummarized, thread_id)

    async def store(
        self, thread_id: str, summary: ports.Summary, model: str, provisional: bool
    ) -> ports.Summary:
        stored = await self.lanes.write(
            store_summary, thread_id, summary.through, summary.text, model, provisional
        )
        if stored is None:
            raise ports.Superseded
        return ports.Summary(stored.text, summary.through)

    def summary_model(self, thread_id: str, user_id: UserId | None, role: Role) -> Model:
        """What summarizes the thread for this person, at their cost, or else a refusal."""
        thread = existing(thread_id)
        model = self.models.for_summaries(permit_thread(thread, user_id, role))
        return MeteredModel(model, self.lanes, thread_id, user_id, "summary")

    def _profile(self, thread_id: str) -> ports.Profile:
        thread = existing(thread_id)
        return ports.Profile(thread.agent, thread.generation, workspace_of(thread))

    def _unsummarized(self, thread_id: str) -> ports.SummaryInput:
        with reading():
            thread = existing(thread_id)
            messages, waiting = thread.messages.branch(), thread.status == Thread.Status.WAITING
            if not waiting:
                messages = messages.exclude(status=Message.Status.STREAMING)
            previous = None
            if summary := thread.summaries.filter(provisional=False).latest_on_branch():
                messages = messages.filter(position__gt=summary.through.position)
                previous = ports.Summary(summary.text, str(summary.through_id))
            later = entries(thread, map(overlay, messages))
            return ports.SummaryInput(previous, later, waiting)
