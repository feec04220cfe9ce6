"""Writes an agent's updates into the answer."""

from typing import Any

from acp import schema
from pydantic import ValidationError

from sessions_core.acp.cards import Card, Change, text_of
from sessions_core.acp.faults import Fault
from sessions_core.acp.tokens import MOST_TOKENS
from sessions_core.agent.steps import REJECTED, result_of
from sessions_core.model import Delta
from sessions_core.parts import DeltaKind, NoticePart, PlanEntry, ToolResultPart
from sessions_core.ports import Fill, Recorder
from sessions_core.scrubbing import Scrubber

ANSWER_CHARACTERS = 4_000_000
MOST_CALLS = 1_000
PLAN_ENTRIES = 50
PLAN_CHARACTERS = 500


class UpdateWriter:
    def __init__(self, recorder: Recorder, scrub: Scrubber) -> None:
        self.fill: Fill | None = None
        self.written = 0
        self._recorder = recorder
        self._scrub = scrub
        self._cards: dict[int, Card] = {}
        self._calls = 0
        self._noted: set[str] = set()
        self._held = Delta("text", "")

    async def apply(self, params: dict[str, Any]) -> None:
        try:
            update = schema.SessionNotification.model_validate(params).update
        except ValidationError:
            return  # The protocol grows, and asks that what isn't known be passed over.
        match update:
            case schema.AgentMessageChunk():
                self._say("text", text_of(update.content))
            case schema.AgentThoughtChunk():
                self._say("reasoning", text_of(update.content))
            case schema.ToolCallStart() | schema.ToolCallProgress():
                card = await self.show(update, anew=isinstance(update, schema.ToolCallStart))
                if update.status in ("completed", "failed"):
                    await self._finish(
                        card, result_of(card.call(), card.result, is_error=update.status == "failed")
                    )
            case schema.AgentPlanUpdate():
                plan = [
                    PlanEntry(content=self._scrub(entry.content)[:PLAN_CHARACTERS], status=entry.status)
                    for entry in update.entries[:PLAN_ENTRIES]
                ]
                await self._recorder.plan(plan)
                if len(update.entries) > PLAN_ENTRIES:
                    await self.note(f"Only the first {PLAN_ENTRIES} steps of the agent's plan are shown.")
            case schema.UsageUpdate():
                self.fill = Fill(min(update.used, MOST_TOKENS), min(update.size, MOST_TOKENS) or None)

    async def show(self, change: Change, anew: bool) -> Card:
        """Add a call or bring it up to date. With `anew`, the id of a finished one begins another."""
        key = hash(change.tool_call_id)  # An id may be megabytes long.
        card = self._cards.get(key)
        is_late = card is not None and card.awaits_start and isinstance(change, schema.ToolCallStart)
        if card is None or (card.finished and anew and not is_late):
            if (calls := self._calls + 1) > MOST_CALLS:
                raise Fault(f"made more than {MOST_CALLS:,} tool calls in one answer, and was stopped.")
            card = self._cards[key] = Card(awaits_start=not anew)
            card.merge(change, self._scrub)
            self._calls = calls
            self.flush()
            self._count(card.title + card.arguments)
            await self._recorder.add([card.call()])
        elif is_late or not card.finished:
            before = card.call()
            card.awaits_start &= not is_late
            card.merge(change, self._scrub)
            if card.call() != before:
                self._count(card.arguments[len(before["arguments"]) :])
                await self._recorder.amend(card.call())
        return card

    async def reject(self, card: Card, by: str) -> None:
        result = result_of(card.call(), REJECTED, is_error=True)
        result["answered_by"] = by
        await self._finish(card, result)

    async def note(self, text: str) -> None:
        """Tell the reader, once in an answer, what was given up."""
        if text not in self._noted:
            self._noted.add(text)
            self.flush()
            await self._recorder.add([NoticePart(type="notice", text=text)])

    def flush(self) -> None:
        """Write what was held back as the possible start of a secret."""
        if self._held.text:
            self._recorder.write(self._held)
            self._held = Delta("text", "")

    def _say(self, kind: DeltaKind, text: str) -> None:
        self._count(text)
        if kind != self._held.kind:
            self.flush()
        shown, held = self._scrub.split(self._held.text + text)
        self._held = Delta(kind, held)
        if shown:
            self._recorder.write(Delta(kind, shown))

    async def _finish(self, card: Card, result: ToolResultPart) -> None:
        if not card.finished:
            card.finished = True
            self.flush()
            self._count(result["content"])
            await self._recorder.add([result])

    def _count(self, text: str) -> None:
        self.written += len(text)
        if self.written > ANSWER_CHARACTERS:
            raise Fault(f"sent more than {ANSWER_CHARACTERS:,} characters in one answer, and was stopped.")
