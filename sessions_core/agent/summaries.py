"""Summaries: made on request, shared by overlapping callers, and reused until the thread changes."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from sessions_core.agent.context import transcript
from sessions_core.agent.side_requests import ask
from sessions_core.model import ContextExceededError, Model
from sessions_core.ports import Entry, Summary, SummaryStore, Superseded
from sessions_core.registry import Registry
from sessions_core.tasks import detach

INSTRUCTIONS = (
    "You summarize conversations, so that someone who reads only the summary can carry on. Keep the goals, "
    "facts, names, decisions and open questions. Be brief, and use the conversation's language."
)
ASSUMED_WINDOW = 64_000
SMALLEST_SLICE = 500


class NothingToSummarize(Exception):
    pass


async def fold(model: Model, summary: str, text: str, instructions: str = INSTRUCTIONS) -> str:
    """Extend a summary with more of the conversation, in slices that fit the model's window."""
    await model.prepare()
    window = model.context_tokens or ASSUMED_WINDOW
    size = window * 2
    while text:
        so_far = f"Summary of the conversation so far:\n\n{summary}\n\nIt goes on:\n\n" if summary else ""
        # Held to bytes too, as in some scripts a character is a token, and Ollama would cut the slice.
        piece = text[: len(text[:size].encode(errors="replace")[: window * 2].decode(errors="ignore")) or 1]
        question = f"{so_far}{piece}\n\nSummarize the whole conversation."
        try:
            summary = await ask(model, instructions, question, min(4_000, window // 8))
        except ContextExceededError:
            if (size := len(piece) // 2) < SMALLEST_SLICE:
                raise
        else:
            text = text[len(piece) :]
    return summary


async def fold_entries(model: Model, previous: Summary | None, entries: Sequence[Entry]) -> Summary:
    if not (text := await fold(model, previous.text if previous else "", transcript(entries))):
        raise NothingToSummarize
    return Summary(text, entries[-1].id)


async def summarize(thread_id: str, model: Model, store: SummaryStore) -> Summary:
    """The result names the last message that was read, whatever the thread holds by the end."""
    source = await store.read(thread_id)
    if not source.entries and source.previous:
        return source.previous
    summary = await fold_entries(model, source.previous, source.entries)
    return await store.store(thread_id, summary, model.name, source.provisional)


@dataclass(slots=True)
class _Pending:
    task: asyncio.Task[Summary]
    waiters: int = 0


class Summarizer:
    def __init__(self, registry: Registry, store: SummaryStore) -> None:
        self._registry = registry
        self._store = store
        self._pending: dict[str, _Pending] = {}

    async def summarize(self, thread_id: str, model: Model) -> Summary:
        """Cover at least what the thread held when this was called. Overlapping callers share one's model."""
        if thread_id in self._pending:
            # That one read its inputs earlier. If nothing has changed since, the next finds it stored.
            with suppress(Superseded, NothingToSummarize):
                await self._join(thread_id, model)
        return await self._join(thread_id, model)

    async def _join(self, thread_id: str, model: Model) -> Summary:
        pending = self._pending.get(thread_id)
        if pending is None or pending.task.done():
            pending = self._pending[thread_id] = _Pending(detach(self._make(thread_id, model)))
        pending.waiters += 1
        try:
            return await asyncio.shield(pending.task)
        finally:
            pending.waiters -= 1
            if not pending.waiters:
                if self._pending.get(thread_id) is pending:
                    del self._pending[thread_id]
                pending.task.cancel()

    async def _make(self, thread_id: str, model: Model) -> Summary:
        async with self._registry.open(thread_id):
            return await summarize(thread_id, model, self._store)
