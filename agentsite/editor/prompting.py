"""One `session/prompt`, from storing it to the end of its reply."""

import asyncio
from functools import partial
from uuid import uuid4

from acp import RequestError

from agentsite.editor import approvals
from agentsite.editor.content import Content
from agentsite.editor.rest import INTERNAL_ERROR, Refused, patiently
from agentsite.editor.session import STOP_SECONDS, Closed, Session
from agentsite.editor.transcript import Progress
from agentsite.editor.updates import Json
from sessions_core.text import storable

STOP_REASONS = {
    "max_tokens": "max_tokens",
    "max_steps": "max_turn_requests",
    "refusal": "refusal",
    "cancelled": "cancelled",
}


class Prompting:
    def __init__(self, session: Session, content: Content) -> None:
        self.session = session
        self._content = content
        self._text = storable(content.text)
        self._rest, self._transcript = session.rest, session.transcript
        self._cancelled = False
        self._answered: Json | None = None
        self._stop_reason: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        # The work is the session's, so that a stop outlives the request.
        self._task = session.tasks.start(self._work())
        self._task.add_done_callback(lambda _task: self._finish("cancelled"))

    async def stop_reason(self) -> str:
        try:
            return await self._stop_reason
        except asyncio.CancelledError:
            self.cancel()
            raise

    def cancel(self) -> None:
        self._cancelled = True
        self.session.stopping.add(self._task)
        self._task.add_done_callback(self.session.stopping.discard)
        self.session.wake()
        asyncio.get_running_loop().call_later(STOP_SECONDS, self._finish, "cancelled")

    def _finish(self, outcome: str | Exception) -> None:
        if self._stop_reason.done():
            return
        if self._cancelled or isinstance(outcome, Closed):
            self._stop_reason.set_result("cancelled")
        elif isinstance(outcome, Exception):
            self._stop_reason.set_exception(outcome)
        else:
            self._stop_reason.set_result(outcome)

    async def _work(self) -> None:
        try:
            message = await self._answer_question() or await self._store()
            self._finish(await self._follow(message) if message else "cancelled")
        except Exception as error:
            self._finish(error)

    async def _answer_question(self) -> str | None:
        """If the agent has asked something, this is the answer. Gives the message that then goes on."""
        await self.session.until(lambda: self._transcript.seq >= 0)
        if (question := self._question()) is None:
            return None
        if self._content.files:
            raise Refused(400, "The agent is waiting for an answer, which can’t have attachments.")
        message: Json = self._transcript.branch[-1]
        self._answered = question
        if not await approvals.answer(self._rest, self.session.thread, question, self._text):
            await self.session.until(lambda: self._transcript.fields["question"] != question)
            # A repeat is refused too, when only the response to the first try was lost.
            parts = [
                part for told in self._transcript.branch[message["position"] :] for part in told["parts"]
            ]
            if not any(p.get("id") == question["call"] and p.get("content") == self._text for p in parts):
                return None
        return str(message["id"])

    async def _store(self) -> str | None:
        path, client_id = self.session.path, str(uuid4())
        attachments = [
            (await patiently(partial(self._rest.upload, f"{path}attachments/", file)))["id"]
            for file in self._content.files
        ]
        if self._cancelled:
            return None
        self.session.ask(again=True)
        self._transcript.own[client_id] = self._text
        body = {"text": self._text, "client_id": client_id, "attachments": attachments}
        stored = await patiently(partial(self._rest.post, f"{path}messages/", **body))
        await self.session.until(lambda: self._transcript.seq >= stored["seq"])
        return str(stored["message"]["id"])

    async def _follow(self, message: str) -> str:
        progress = partial(self._transcript.progress, message)
        # An editor takes no input during a prompt, so a question or a sleep has to end it.
        await self.session.until(
            lambda: (
                self._cancelled
                or progress().reason
                or self._question()
                or self._transcript.fields.get("wakes_at")
            )
        )
        if self._cancelled:
            while not (seen := progress()).reason:
                await self._stop(message, seen)
                await self.session.until(lambda: progress() != seen)
        if error := progress().error:
            raise RequestError(INTERNAL_ERROR, error["detail"], {"code": error["code"]})
        return STOP_REASONS.get(progress().reason or "", "end_turn")

    async def _stop(self, message: str, seen: Progress) -> None:
        """If the prompt has moved on since it was `seen`, this does nothing, and the feed will say so."""
        path = self.session.path
        try:
            if seen.turn:
                await patiently(partial(self._rest.post, f"{path}cancel/", turn=seen.turn))
            else:
                await patiently(partial(self._rest.delete, f"{path}messages/{message}/"))
        except Refused as refusal:
            if refusal.status not in (404, 409):
                raise

    def _question(self) -> Json | None:
        question: Json | None = self._transcript.fields["question"]
        return (
            question if question and question["kind"] == "question" and question != self._answered else None
        )
