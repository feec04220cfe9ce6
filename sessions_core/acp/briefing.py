"""What an agent must be told for a turn. It keeps the conversation itself, so that is only what it lacks."""

import asyncio
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256

from acp import schema

from sessions_core.acp.cut_off_calls import is_ours
from sessions_core.acp.spec import AgentSpec
from sessions_core.agent.context import prompt_of, transcript
from sessions_core.agent.summaries import NothingToSummarize
from sessions_core.model import ModelError
from sessions_core.ports import Bookmark, Entry, Recorder, TurnInput

SUMMARY_SECONDS = 120
RECENT_CHARACTERS = 8_000
TRANSCRIPT_CHARACTERS = 60_000
CUT_OFF = "Your work on this request was cut off. Go on from where it stopped, and repeat nothing."
BLIND = "It is left out, as you take no images."
UNSEEN = "The agent takes no images, so it didn't get {names}. Describe them, or choose another agent."
RECAPPED = "The agent began a new session, and knows the earlier messages only {how}. Repeat what matters."

Block = schema.TextContentBlock | schema.ImageContentBlock


class Briefing:
    def __init__(self, spec: AgentSpec, turn: TurnInput) -> None:
        self.losses: list[str] = []
        """What the agent was not told, in words for the thread's people."""
        self._turn = turn
        self._agent = _digest(repr((spec.name, spec.command, spec.folder)))
        *self._history, self._answer = turn.history
        self._last_prompt = max(
            (index for index, entry in enumerate(self._history) if entry.is_prompt), default=0
        )

    def bookmark(self, session_id: str) -> Bookmark:
        """Where a session stands once it has been told."""
        return Bookmark(self._agent, session_id, self._answer.id, _digest(self._turn.instructions))

    def follows(self, bookmark: Bookmark) -> bool:
        """Whether that session has seen this branch and no other, and nobody else has answered since."""
        unseen = self._after(bookmark)
        if bookmark.agent != self._agent or unseen is None:
            return False
        answered = (part for entry in unseen if entry.role == "assistant" for part in entry.parts)
        return all(is_ours(part) or part["type"] == "notice" for part in answered)

    def going_on(self, bookmark: Bookmark, sees: bool) -> list[Block]:
        is_current = bookmark.instructions == _digest(self._turn.instructions)
        news = f"These instructions replace the earlier ones:\n\n{self._turn.instructions or 'None.'}"
        # A request that was cut off is told again: the agent may have died before it stored that.
        said = [entry for entry in self._after(bookmark) or () if entry.role == "user"]
        while said and said[-1].is_note:  # Notes after the last prompt go with the work that was begun.
            said.pop()
        return [*([] if is_current else [_text(news)]), *self._request(said, sees)]

    async def afresh(self, recorder: Recorder, sees: bool) -> list[Block]:
        told = [f"Instructions:\n\n{self._turn.instructions}"] if self._turn.instructions else []
        if self._last_prompt or self._turn.summary:
            await recorder.notice("Summarizing earlier messages, for the agent's new session.")
            told += await self._recap(recorder)
            await recorder.notice("")
        return [*map(_text, told), *self._request((), sees)]

    async def _recap(self, recorder: Recorder) -> list[str]:
        summary, room = self._turn.summary.text if self._turn.summary else "", TRANSCRIPT_CHARACTERS
        with suppress(ModelError, NothingToSummarize, TimeoutError):
            async with asyncio.timeout(SUMMARY_SECONDS):
                summary, room = await recorder.summarize(), RECENT_CHARACTERS
        recent = _end_of(self._history[: self._last_prompt], room)
        if summary:
            how = "from a summary and the latest text"
        elif len(recent) > room:
            how = f"from their last {room:,} characters, as no model wrote a summary"
        else:
            how = "as text, without images, and with long files and tool results cut short"
        self.losses.append(RECAPPED.format(how=how))
        texts = {"The conversation so far, in summary": summary, "Its latest messages": recent}
        return [f"{heading}:\n\n{text}" for heading, text in texts.items() if text]

    def _request(self, prompts: Sequence[Entry], sees: bool) -> Iterator[Block]:
        for entry in prompts or self._history[self._last_prompt : self._last_prompt + 1]:
            if not sees and (names := [f"“{file.name}”" for file in entry.files if file.image]):
                self.losses.append(UNSEEN.format(names=", ".join(names)))
                files = [replace(file, note=BLIND) if file.image else file for file in entry.files]
                entry = replace(entry, files=files)
            said = prompt_of(entry)
            yield _text(said.text)
            for image in said.images if sees else ():
                data = b64encode(image.data).decode()
                yield schema.ImageContentBlock(type="image", data=data, mime_type=image.media_type)
        if begun := self._history[self._last_prompt + 1 :]:
            yield _text(f"{CUT_OFF}\n\n{_end_of(begun, RECENT_CHARACTERS)}".strip())

    def _after(self, bookmark: Bookmark) -> list[Entry] | None:
        ids = [entry.id for entry in self._history]
        return self._history[ids.index(bookmark.through) + 1 :] if bookmark.through in ids else None


def _end_of(entries: Sequence[Entry], characters: int) -> str:
    text = transcript(entries)
    return f"[…]{text[-characters:]}" if len(text) > characters else text


def _text(text: str) -> schema.TextContentBlock:
    return schema.TextContentBlock(type="text", text=text)


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]
