"""The tools that write to a thread, and those that go with asking an agent."""

from contextlib import suppress
from typing import Annotated

import mcp_types as types
from django.utils.translation import gettext as _
from pydantic import Field

from threads.actions import limits, notes, prompts
from threads.actions.prompts import Accepted
from threads.actions.threads import create_thread
from threads.api import errors
from threads.live.replies import ReplyFeed
from threads.log.replies import Reply, read_reply
from threads.log.shapes import Shape
from threads.log.transactions import writing
from threads.mcp_server.caller import Caller
from threads.mcp_server.tool import Listing, Position, Text, Tool, piece_of
from threads.models import Agent, Message
from threads.models.ids import parse_id
from threads.refusals import Invalid, NotFound, Unavailable

WAIT_SECONDS = 45
"""Many clients give up on a call after 60 s."""
Wait = Annotated[int, Field(ge=0, le=240, description="How long to wait for the answer.")]


class PostNote(Tool):
    """Post a note to a thread's members, in your person's name. No agent answers it.

    `@username` tells that member.
    """

    hints = types.ToolAnnotations(
        read_only_hint=False, destructive_hint=False, idempotent_hint=False, open_world_hint=False
    )

    thread: Text
    text: Text

    def run(self, caller: Caller) -> Shape:
        note = notes.note(self.thread, caller.user, self.text).message
        return {"message": note.id, "status": note.status, "url": caller.url_of(note.thread_id)}


class ListAgents(Listing):
    """List the agents that you may ask."""

    def run(self, caller: Caller) -> Shape:
        return self.page(
            list(Agent.objects.usable_by(caller.user.pk).order_by("id")[self.window]),
            lambda agent: {"agent": agent.name, "title": agent.title, "description": agent.description},
        )


class AskAgent(Tool):
    """Ask one of the site's agents, in a new thread or in one that exists. The agent may use its own tools.

    The prompt and the answer are stored, and count towards your person's quota. If `status` is `running` or
    `waiting`, don't ask again: call get_answer with the `thread` and the `prompt` of the result.
    """

    # The agent's own tools may change anything, anywhere.
    hints = types.ToolAnnotations(
        read_only_hint=False, destructive_hint=True, idempotent_hint=False, open_world_hint=True
    )

    text: Text
    agent: Text | None = Field(None, description="From list_agents. Unset: the thread's own, or the default.")
    thread: Text | None = Field(None, description="Unset: a new thread.")
    project: Text | None = Field(None, description="For a new thread: the project whose files it may use.")
    wait_seconds: Wait = WAIT_SECONDS

    async def call(self, caller: Caller) -> Shape:
        prompt, feed = await caller.run(self._store, caller)
        return await _answer(caller, prompt, feed, self.wait_seconds)

    def _store(self, caller: Caller) -> tuple[Message, ReplyFeed]:
        if self.thread is None:
            if refusal := limits.rate_refusal(caller.user.pk):
                raise refusal
            with writing():  # A refused prompt leaves no thread.
                member = create_thread(caller.user, agent=self.agent, project=self.project)
                accepted = prompts.prompt(member.thread_id, caller.user, self.text)
        elif self.project is not None:
            raise Invalid(_("Only a new thread takes a project."), "project")
        else:
            accepted = prompts.prompt(self.thread, caller.user, self.text, agent=self.agent)
        return accepted.message, ReplyFeed(accepted, caller.user.pk, caller.credential)


class GetAnswer(Tool):
    """Get the answer to a prompt that ask_agent stored, and wait for it if it isn't finished."""

    thread: Text
    prompt: Text
    wait_seconds: Wait = WAIT_SECONDS
    start: Position = Field(0, description="The character to begin with.")

    async def call(self, caller: Caller) -> Shape:
        prompt, feed = await caller.run(self._find, caller)
        return await _answer(caller, prompt, feed, self.wait_seconds, self.start)

    def _find(self, caller: Caller) -> tuple[Message, ReplyFeed]:
        thread, missing = caller.readable_thread(self.thread), _("There is no such prompt.")
        asked = thread.messages.filter(id=parse_id(self.prompt, missing), role=Message.Role.USER)
        if (prompt := asked.exclude(turn=None).first()) is None:
            raise NotFound(missing)
        return prompt, ReplyFeed(Accepted(prompt, thread.seq), caller.user.pk, caller.credential)


async def _answer(caller: Caller, prompt: Message, feed: ReplyFeed, seconds: int, start: int = 0) -> Shape:
    """The prompt is stored, so even a failure says where it is."""
    place = {"thread": prompt.thread_id, "prompt": prompt.id, "url": caller.url_of(prompt.thread_id)}
    try:
        if seconds:
            with suppress(Unavailable):  # This server is stopping, and the turn goes on elsewhere.
                await feed.wait(seconds)
        if not (reply := feed.reply).reason:  # The feed's reading lacks the latest tokens.
            reply = await caller.run(_latest, caller, prompt)
        reply.raise_failure()
        return place | _progress(reply) | piece_of(reply.text, start)
    except Exception as error:
        return place | {"error": errors.handle(error, {}).data}


def _latest(caller: Caller, prompt: Message) -> Reply:
    caller.readable_thread(str(prompt.thread_id))
    return read_reply(prompt.id)


def _progress(reply: Reply) -> Shape:
    if reply.reason:
        return {"status": "finished", "reason": reply.reason}
    if reply.question:
        advice = "The thread waits. A person can respond at `url`. Then call get_answer."
        return {"status": "waiting", "question": reply.question, "advice": advice}
    if reply.wakes_at:
        advice = "The agent sleeps until `wakes_at`, or until a person wakes it. Then call get_answer."
        return {"status": "waiting", "wakes_at": reply.wakes_at, "advice": advice}
    return {"status": "running", "advice": "The answer goes on. Call get_answer for all of it."}
