"""A reply as a response of the Responses API, whole or as events.

The events follow from the reply alone, and not from how its tokens happened to arrive. So a number names the
same event in every stream of a response: on any server, after a restart, and once the log is pruned.
"""

import asyncio
import re
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing
from itertools import count

from threads.api.compatible import errors
from threads.live.replies import ReplyFeed
from threads.log.frames import encode
from threads.log.replies import Reply
from threads.log.shapes import Shape
from threads.models import Exchange

PREFIX = "resp_"
WORD = re.compile(r"\s{1,32}\S{0,16}|\S{1,16}")
"""One delta. It is final once any character follows it."""
EVENTS_AT_ONCE = 200
INCOMPLETE = {
    "max_tokens": "max_output_tokens",
    "max_steps": "max_output_tokens",
    "refusal": "content_filter",
}


class ResponseWriter:
    """Writes one stream, at most."""

    def __init__(self, exchange: Exchange, echo: Shape) -> None:
        self._exchange, self._echo = exchange, echo
        self._message_id = f"msg_{exchange.id.hex}"
        self._place = {"item_id": self._message_id, "output_index": 0, "content_index": 0}
        self._numbers = count()
        self._last = -1
        self._opened = False
        self._unsent = ""

    def whole(self, reply: Reply) -> Shape:
        status, error = _status(reply), reply.answer["error"] if reply.answer else None
        return {
            "id": PREFIX + self._exchange.id.hex,
            "object": "response",
            "created_at": int(self._exchange.created_at.timestamp()),
            "model": self._exchange.model,
            **self._echo,
            "status": status,
            "error": {"code": "server_error", "message": error["detail"]} if error else None,
            "incomplete_details": {"reason": INCOMPLETE[reply.reason]} if status == "incomplete" else None,
            "output": [*self._messages(reply), *self._calls(reply)],
            "usage": _usage(reply) if reply.is_over else None,
            "notices": list(reply.notices),
        }

    async def events(self, feed: ReplyFeed, after: int = -1) -> AsyncIterator[str]:
        try:
            async with aclosing(self._batches(feed)) as batches:
                async for batch in batches:
                    lines = []
                    for event in batch:
                        self._last = next(self._numbers)
                        if self._last > after:
                            lines.append(_line({**event, "sequence_number": self._last}))
                        if self._last % EVENTS_AT_ONCE == EVENTS_AT_ONCE - 1:
                            yield "".join(lines) or ":\n\n"
                            lines.clear()
                            await asyncio.sleep(0)
                    yield "".join(lines) or ":\n\n"
        except Exception as error:
            # It is no event of the response, which may go on. So it has the number to resume from.
            body = errors.handle(error, {}).data
            yield _line({**body["error"], **body, "type": "error", "sequence_number": max(self._last, after)})

    async def _batches(self, feed: ReplyFeed) -> AsyncGenerator[Iterator[Shape], None]:
        begun = self.whole(Reply(0, None))
        yield ({"type": f"response.{name}", "response": begun} for name in ("created", "in_progress"))
        async with aclosing(feed.pieces()) as pieces:
            async for piece in pieces:
                yield self._deltas("" if feed.reply.has_schema else piece)
        errors.require_over(feed.reply, self._exchange.thread_id)
        yield self._ending(feed.reply)

    def _deltas(self, piece: str, *, last: bool = False) -> Iterator[Shape]:
        text, self._unsent = self._unsent + piece, ""
        for word in WORD.finditer(text):
            if word.end() == len(text) and not last:
                self._unsent = word[0]
            else:
                yield from self._opening()
                yield {"type": "response.output_text.delta", **self._place, "delta": word[0], "logprobs": []}

    def _opening(self) -> Iterator[Shape]:
        if not self._opened:
            self._opened = True
            item = self._message("in_progress", [])
            yield {"type": "response.output_item.added", "output_index": 0, "item": item}
            yield {"type": "response.content_part.added", **self._place, "part": _text_part("")}

    def _ending(self, reply: Reply) -> Iterator[Shape]:
        response = self.whole(reply)
        for index, item in enumerate(response["output"]):
            if item["type"] == "message":
                yield from self._opening()
                yield from self._deltas(reply.content if reply.has_schema else "", last=True)
                [part] = item["content"]
                yield {
                    "type": "response.output_text.done",
                    **self._place,
                    "text": part["text"],
                    "logprobs": [],
                }
                yield {"type": "response.content_part.done", **self._place, "part": part}
            else:
                place, arguments = {"item_id": item["id"], "output_index": index}, item["arguments"]
                empty = item | {"arguments": "", "status": "in_progress"}
                yield {"type": "response.output_item.added", "output_index": index, "item": empty}
                yield {"type": "response.function_call_arguments.delta", **place, "delta": arguments}
                done = {"name": item["name"], "arguments": arguments}
                yield {"type": "response.function_call_arguments.done", **place, **done}
            yield {"type": "response.output_item.done", "output_index": index, "item": item}
        # The protocol has no event for a cancelled response.
        name = "incomplete" if response["status"] == "cancelled" else response["status"]
        yield {"type": f"response.{name}", "response": response}

    def _messages(self, reply: Reply) -> Iterator[Shape]:
        status = _status(reply)
        if (text := reply.content) or (status == "completed" and not reply.calls):
            shown = status if status in ("in_progress", "completed") else "incomplete"
            yield self._message(shown, [_text_part(text)])

    def _message(self, status: str, content: list[Shape]) -> Shape:
        return {
            "id": self._message_id,
            "type": "message",
            "role": "assistant",
            "status": status,
            "content": content,
        }

    def _calls(self, reply: Reply) -> Iterator[Shape]:
        for index, call in enumerate(reply.calls):
            yield {
                "id": f"fc_{self._exchange.id.hex}_{index}",
                "type": "function_call",
                "status": "completed",
                "call_id": self._exchange.call_id(index),
                "name": call["name"],
                "arguments": call["arguments"].strip() or "{}",
            }


def _status(reply: Reply) -> str:
    if reply.calls:
        return "completed"
    if reply.answer and reply.answer["error"]:
        return "failed"
    if reply.reason in INCOMPLETE:
        return "incomplete"
    return {"": "in_progress", "end_turn": "completed"}.get(reply.reason, "cancelled")


def _text_part(text: str) -> Shape:
    return {"type": "output_text", "text": text, "annotations": []}


def _line(event: Shape) -> str:
    return f"event: {event['type']}\ndata: {encode(event)}\n\n"


def _usage(reply: Reply) -> Shape:
    usage = reply.usage
    cached = {"cached_tokens": usage.cache_read_tokens, "cache_write_tokens": usage.cache_write_tokens}
    return {
        "input_tokens": usage.input_tokens,
        "input_tokens_details": cached,
        "output_tokens": usage.output_tokens,
        "output_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": usage.input_tokens + usage.output_tokens,
    }
