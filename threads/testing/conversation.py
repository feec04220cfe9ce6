"""One person's side of a thread, for a test."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import Model

from threads import public
from threads.actions import questions, sleeping
from threads.actions.threads import create_thread
from threads.log.overlay import overlay
from threads.models import Agent, Message
from threads.models.agent import DEFAULT_AGENT
from threads.testing.running import run_turns
from threads.testing.script import ScriptedModel, Step


@dataclass(frozen=True, slots=True)
class Result:
    """What the model got from one call of a tool."""

    name: str
    content: str
    is_error: bool


@dataclass(frozen=True, slots=True)
class Reply:
    """The answer so far."""

    text: str
    results: list[Result]
    question: str | None
    """What the turn waits to be told, such as whether a call may run."""


class Conversation:
    """The thread of `obj`, or with None a new one of the user's. Each method runs the turn as far as it goes.

    A turn that fails, or that ends with steps left over, raises `AssertionError`.
    """

    def __init__(self, obj: Model | None, user: AbstractBaseUser, *, agent: str | None = None) -> None:
        # A project that tests without migrations, or has flushed its tables, may lack it.
        Agent.objects.get_or_create(name=DEFAULT_AGENT, defaults={"title": "Assistant"})
        self.user = user
        if obj is None:
            self.thread = create_thread(user, "A test", agent).thread
        else:
            self.thread = public.thread_for(obj, user, agent=agent)
        self._model = ScriptedModel()

    def prompt(self, text: str, *steps: Step) -> Reply:
        """The model takes these steps in order: any number of `calls(...)`, and then its answer's text."""
        public.prompt(self.thread.id, self.user, text)
        return self.run(*steps)

    def approve(self) -> Reply:
        return self.answer("once")

    def reject(self) -> Reply:
        return self.answer("reject")

    def answer(self, text: str) -> Reply:
        self.thread.refresh_from_db()
        if (question := self.thread.question) is None:
            raise AssertionError("The turn isn't waiting for an approval or an answer.")
        questions.answer(self.thread.id, self.user, question["id"], text)
        return self.run()

    def wake(self) -> Reply:
        sleeping.wake(self.thread.id, self.user)
        return self.run()

    def run(self, *steps: Step) -> Reply:
        """Answer what is stored already, such as the prompt of a view under test."""
        self._model.steps += steps
        run_turns(str(self.thread.id), self._model)
        self.thread.refresh_from_db()
        answer = self.thread.messages.branch().filter(role=Message.Role.ASSISTANT).last()
        question = self.thread.question
        left: Sequence[Step] = ()
        waits = question is not None or self.thread.wakes_at is not None
        if not waits:
            left = list(self._model.steps)
            self._model.steps.clear()
        if answer is None:
            raise AssertionError("The thread has no prompt to answer.")
        if answer.error:
            raise AssertionError(f"The turn failed. {answer.error['detail']}")
        if answer.status == Message.Status.STREAMING and not waits:
            raise AssertionError("The turn could not run. The log has the cause.")
        if left:
            raise AssertionError(f"The turn ended before these steps: {left}")
        results = [part for part in overlay(answer).parts if part["type"] == "tool_result"]
        return Reply(
            answer.text,
            [Result(part["name"], part["content"], part["is_error"]) for part in results],
            question["text"] if question else None,
        )
