"""A reply as a chat completion, whole or in chunks."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from django.utils.translation import gettext as _

from threads.api.compatible import errors
from threads.live.replies import ReplyFeed
from threads.log.frames import encode
from threads.log.replies import Reply
from threads.log.shapes import Shape
from threads.models import Message

FINISH_REASONS = {"max_tokens": "length", "max_steps": "length", "refusal": "content_filter"}


class Completion:
    def __init__(self, prompt: Message, agent: str, feed: ReplyFeed) -> None:
        self._head = {
            "id": f"chatcmpl-{prompt.id}",
            "created": int(prompt.created_at.timestamp()),
            "model": agent,
        }
        self._thread_id = prompt.thread_id
        self._feed = feed

    def whole(self, reply: Reply) -> Shape:
        message = {"role": "assistant", "content": reply.text}
        choice = {"index": 0, "message": message, "finish_reason": self._finish_reason(reply)}
        return {**self._head, "object": "chat.completion", "choices": [choice], "usage": _usage(reply)}

    async def chunks(self, with_usage: bool) -> AsyncIterator[str]:
        yield self._delta({"role": "assistant", "content": ""})
        try:
            async with aclosing(self._feed.pieces()) as pieces:
                async for piece in pieces:
                    yield self._delta({"content": piece}) if piece else ":\n\n"
            finish_reason = self._finish_reason(self._feed.reply)
        except Exception as error:
            # The status has been sent, so a failure can only be told inside the stream.
            yield _event(errors.handle(error, {}).data)
            return
        yield self._delta({}, finish_reason)
        if with_usage:
            yield self._chunk(choices=[], usage=_usage(self._feed.reply))
        yield "data: [DONE]\n\n"

    def _finish_reason(self, reply: Reply) -> str:
        """Raises, unless the agent came to an end of its own."""
        reply.raise_failure()
        if reply.reason == "cancelled":
            raise errors.Cancelled(_("Someone stopped this answer."))
        if not reply.reason and reply.question:
            detail = _("The agent waits for a person in thread %(thread)s: %(question)s")
            raise errors.NeedsPerson(detail % {"thread": self._thread_id, "question": reply.question["text"]})
        return FINISH_REASONS.get(reply.reason, "stop")

    def _delta(self, delta: Shape, finish_reason: str | None = None) -> str:
        return self._chunk(choices=[{"index": 0, "delta": delta, "finish_reason": finish_reason}])

    def _chunk(self, **fields: object) -> str:
        return _event({**self._head, "object": "chat.completion.chunk", **fields})


def _event(body: Shape) -> str:
    return f"data: {encode(body)}\n\n"


def _usage(reply: Reply) -> Shape:
    read, written = reply.usage.input_tokens, reply.usage.output_tokens
    return {
        "prompt_tokens": read,
        "completion_tokens": written,
        "total_tokens": read + written,
        "prompt_tokens_details": {"cached_tokens": reply.usage.cache_read_tokens},
    }
