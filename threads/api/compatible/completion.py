"""A reply as a chat completion, whole or in chunks."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from threads.api.compatible import errors
from threads.live.replies import ReplyFeed
from threads.log.frames import encode
from threads.log.replies import Reply
from threads.log.shapes import Shape
from threads.models import Exchange

FINISH_REASONS = {"max_tokens": "length", "max_steps": "length", "refusal": "content_filter"}


class Completion:
    def __init__(self, exchange: Exchange, feed: ReplyFeed) -> None:
        self._head = {
            "id": f"chatcmpl-{exchange.message_id}",
            "created": int(exchange.created_at.timestamp()),
            "model": exchange.model,
        }
        self._exchange = exchange
        self._feed = feed

    def whole(self, reply: Reply) -> Shape:
        message: Shape = {"role": "assistant", "content": reply.content}
        if reply.calls:
            message |= {"content": reply.content or None, "tool_calls": self._calls(reply)}
        choice = {"index": 0, "message": message, "finish_reason": self._finish_reason(reply)}
        body = {"choices": [choice], "usage": _usage(reply), "notices": list(reply.notices)}
        return {**self._head, "object": "chat.completion", **body}

    async def chunks(self, with_usage: bool) -> AsyncIterator[str]:
        yield self._delta({"role": "assistant", "content": ""})
        try:
            async with aclosing(self._feed.pieces()) as pieces:
                async for piece in pieces:
                    shown = piece and not self._feed.reply.has_schema
                    yield self._delta({"content": piece}) if shown else ":\n\n"
            finish_reason = self._finish_reason(reply := self._feed.reply)
        except Exception as error:
            # The status has been sent, so a failure can only be told inside the stream.
            yield _event(errors.handle(error, {}).data)
            return
        if reply.has_schema and reply.content:
            yield self._delta({"content": reply.content})
        for index, call in enumerate(self._calls(reply)):
            yield self._delta({"tool_calls": [{"index": index, **call}]})
        yield self._delta({}, finish_reason, notices=list(reply.notices))
        if with_usage:
            yield self._chunk(choices=[], usage=_usage(reply))
        yield "data: [DONE]\n\n"

    def _finish_reason(self, reply: Reply) -> str:
        errors.require_answer(reply, self._exchange.thread_id)
        return "tool_calls" if reply.calls else FINISH_REASONS.get(reply.reason, "stop")

    def _calls(self, reply: Reply) -> list[Shape]:
        return [
            {
                "id": self._exchange.call_id(index),
                "type": "function",
                "function": {"name": call["name"], "arguments": call["arguments"].strip() or "{}"},
            }
            for index, call in enumerate(reply.calls)
        ]

    def _delta(self, delta: Shape, finish_reason: str | None = None, **fields: object) -> str:
        return self._chunk(choices=[{"index": 0, "delta": delta, "finish_reason": finish_reason}], **fields)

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
