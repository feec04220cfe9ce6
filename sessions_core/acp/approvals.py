"""An agent's requests for permission, put to the thread's people one at a time."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from sessions_core.acp.cards import Card, capped
from sessions_core.acp.choices import Choices
from sessions_core.acp.exchange import Permission
from sessions_core.acp.faults import Fault
from sessions_core.acp.update_writer import UpdateWriter
from sessions_core.ports import Answer, Question, Recorder
from sessions_core.scrubbing import Scrubber

MOST_OPEN = 100
QUESTION_CHARACTERS = 5_000
ONLY_ONCE = (
    "“Always” counted as once, since the agent offered several lasting permissions. To give one, "
    "choose it by its name."
)


@dataclass(slots=True)
class _Request:
    permission: Permission
    choices: Choices
    card: Card

    @property
    def is_open(self) -> bool:
        return not (self.permission.choice.done() or self.card.finished)

    def question(self) -> Question:
        text = capped(f"Allow “{self.card.title}”?\n\n{self.card.content}".strip(), QUESTION_CHARACTERS)
        return Question("approval", self.card.id, text, self.choices.verdicts, self.choices.shown)


class Approvals:
    """`answered` is told when a person has answered, for `decide` to be called in its turn."""

    def __init__(
        self,
        recorder: Recorder,
        updates: UpdateWriter,
        scrub: Scrubber,
        answered: Callable[[asyncio.Future[Answer]], None],
    ) -> None:
        self._recorder = recorder
        self._updates = updates
        self._scrub = scrub
        self._answered = answered
        self._line: list[_Request] = []
        self._waiting: asyncio.Task[Answer] | None = None

    @property
    def asking(self) -> bool:
        return self._waiting is not None

    async def add(self, permission: Permission) -> None:
        if permission.choice.done():
            return
        if len(self._line) >= MOST_OPEN:
            raise Fault(f"asked for more than {MOST_OPEN} permissions at once.")
        choices = Choices(permission.request.options, self._scrub)
        card = await self._updates.show(permission.request.tool_call, anew=True)
        self._line.append(_Request(permission, choices, card))

    async def decide(self, waited: asyncio.Future[Answer]) -> None:
        if waited is self._waiting:
            request, answer, self._waiting = self._line.pop(0), waited.result(), None
            choice = request.choices.meant_by(answer.text)
            if choice is None or choice.kind.startswith("reject"):
                await self._updates.reject(request.card, answer.by)
            elif answer.text == "always" and choice.kind == "allow_once":
                await self._updates.note(ONLY_ONCE)
            request.permission.settle(request.choices.option_id(choice) if choice else None)

    async def advance(self) -> None:
        """Drop the requests that the agent no longer waits for, and ask the first of the rest."""
        while self._line and not self._line[0].is_open:
            self._line.pop(0).permission.settle(None)
            if self._waiting:
                self.close()
                await self._recorder.withdraw()
        if self._line and not self._waiting:
            await self._recorder.ask(self._line[0].question())
            self._waiting = asyncio.create_task(self._recorder.answer())
            self._waiting.add_done_callback(self._answered)

    def close(self) -> None:
        if self._waiting:
            self._waiting.cancel()
            self._waiting = None
