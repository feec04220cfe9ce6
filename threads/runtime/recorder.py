"""A running turn's way to the database."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from django.db import DatabaseError

from sessions_core.agent.summaries import NothingToSummarize, Summarizer, fold_entries
from sessions_core.model import Delta, Image, Model, ModelError, Usage
from sessions_core.parts import AttachmentShape, Mention, Part, PlanEntry, ToolCallPart
from sessions_core.ports import Answer, Bookmark, Entry, Question, Summary, Superseded
from sessions_core.tools import ToolError
from threads import disk
from threads.actions import questions, steps
from threads.actions.summaries import compact
from threads.hooks import file_stores
from threads.log.change import Change
from threads.models import Role, Thread
from threads.refusals import DiskFull, Refusal
from threads.runtime.jobs import Job
from threads.runtime.journal import TurnWriter
from threads.runtime.lanes import Lanes
from threads.runtime.metering import MeteredModel, Purpose
from threads.runtime.prompt_files import images_of
from threads.runtime.storage import Storage, entries
from threads.runtime.waiting import wait_for_change

UNSUMMARIZED = "“{title}” was left out, as it could not be summarized. Mention it again to retry. {cause}"


def summary_model(job: Job, lanes: Lanes, kind: Purpose) -> Model:
    return MeteredModel(job.summary_model, lanes, job.claim.thread_id, job.user_id, kind)


@dataclass(frozen=True)
class TurnRecorder:
    job: Job
    writer: TurnWriter
    lanes: Lanes
    summarizer: Summarizer
    storage: Storage
    _calls: dict[str, dict[str, object]] = field(default_factory=dict, init=False)
    """As they were last stored, so that an amendment holds only what is new."""

    def write(self, delta: Delta) -> None:
        self.writer.write(delta)

    async def notice(self, text: str) -> None:
        await self.writer.apply(steps.set_notice, text)

    async def add(self, parts: Sequence[Part]) -> None:
        await self.writer.confirm()
        await self.writer.apply(steps.add_parts, parts)
        self.writer.skip(len(parts))
        self._calls.update({part["id"]: dict(part) for part in parts if part["type"] == "tool_call"})

    async def store_file(self, name: str, content: bytes) -> AttachmentShape:
        if not file_stores:
            raise ToolError("This site keeps no files.")
        try:
            return await file_stores[-1].save(self.lanes, self.job.user_id, name, content)
        except Refusal as refusal:
            raise ToolError(refusal.detail) from None
        except (OSError, DatabaseError) as error:
            if disk.note(error):
                raise ToolError(DiskFull().detail) from None
            raise

    async def load_images(self, ids: Sequence[str]) -> Mapping[str, Image]:
        return await self.lanes.read(images_of, self.job.thread, ids)

    async def amend(self, call: ToolCallPart) -> None:
        known = self._calls.setdefault(call["id"], {})
        values = {key: value for key, value in call.items() if key == "id" or known.get(key) != value}
        await self.writer.apply(steps.amend_call, values)
        known.update(values)

    async def plan(self, entries: list[PlanEntry]) -> None:
        await self.writer.apply(steps.set_plan, entries)

    async def ask(self, question: Question) -> None:
        await self.writer.apply(questions.ask_while_running, question)

    async def answer(self) -> Answer:
        claim = self.job.claim
        return await wait_for_change(
            self.lanes, claim.thread_id, lambda: questions.given_answer(claim.turn_id)
        )

    async def withdraw(self) -> None:
        await self.writer.apply(questions.close_question)

    async def set_bookmark(self, bookmark: Bookmark | None) -> None:
        await self.writer.apply(steps.set_bookmark, bookmark)

    async def summarize(self) -> str:
        model = summary_model(self.job, self.lanes, "summary")
        return (await self.summarizer.summarize(self.job.claim.thread_id, model)).text

    async def steer(self, used: Usage) -> Sequence[Entry]:
        if (joined := await self.writer.apply(_steer, used)) is None:
            raise Superseded
        if joined:
            self.writer.move_to(joined[-1].id, 0)
        return await self.with_mentions(joined)

    async def compact(self, previous: Summary | None, older: Sequence[Entry]) -> Summary:
        model = summary_model(self.job, self.lanes, "compaction")
        summary = await fold_entries(model, previous, older)
        await self.writer.apply(compact, summary.through, summary.text, model.name)
        return summary

    async def with_mentions(self, history: Sequence[Entry]) -> list[Entry]:
        """Bring in the summaries of the threads that prompts mention, where that hasn't happened yet."""
        briefed = list(history)
        for index, entry in enumerate(history):
            if any(mention["summary"] is None for mention in entry.mentions):
                await self.notice("Summarizing the threads that were mentioned.")
                mentions = [await self._summarized(mention) for mention in entry.mentions]
                await self.writer.apply(steps.set_mentions, entry.id, mentions)
                await self.notice("")
                briefed[index] = replace(entry, mentions=mentions)
        return briefed

    async def _summarized(self, mention: Mention) -> Mention:
        """One that fails costs only itself."""

        def readable() -> bool:
            return Thread.objects.readable_from(self.job.thread.id).filter(id=mention["thread"]).exists()

        text = cause = ""
        try:
            model = await self.lanes.read(
                self.storage.summary_model, mention["thread"], self.job.user_id, Role.VIEWER
            )
            text = (await self.summarizer.summarize(mention["thread"], model)).text
        except NothingToSummarize:
            cause = "It is empty."
        except Superseded:
            cause = "It changed its branch meanwhile."
        except (ModelError, Refusal) as error:
            cause = error.detail
        # Asked last: either thread's members may have changed since the prompt was accepted.
        if not await self.lanes.read(readable):
            text, cause = "", "It is gone, or not everyone here may read it."
        if cause:
            notice = UNSUMMARIZED.format(title=mention["title"], cause=cause)
            await self.add([{"type": "notice", "text": notice}])
        return {**mention, "summary": text}


def _steer(change: Change, used: Usage) -> list[Entry] | None:
    if (joined := steps.steer(change, used)) is None:
        return None
    return entries(change.thread, joined) if joined else []
