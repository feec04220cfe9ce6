"""An OpenAI-compatible server that costs little enough to share the cores with what is measured.

A prompt that is a number gets so many tokens, at `RATE` a second; anything else, such as a request for
a title, gets one. A token reads `number@time `, where the time is `time.monotonic()` as it is sent.
`HOLD` gets one token and then silence, and a prompt from `calling` gets tool calls.
"""

import asyncio
import itertools
import json
import re
import sys
import time

RATE = 50
HOLD = "hold"
PHASES = 20
"""Answers are spread over so many moments of each period, with one timer for each moment."""

STREAM_HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"
NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
EVENT = (
    b'data: {"id":"chatcmpl-paced","object":"chat.completion.chunk","created":1,"model":"paced",'
    b'"choices":[{"index":0,"delta":%b,"finish_reason":%b}]}\n\n'
)
TOKEN = EVENT % (b'{"content":"%d@%.4f "}', b"null")


def chunk(data):
    return b"%x\r\n%b\r\n" % (len(data), data)


LAST = (
    b'data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}],'
    b'"usage":{"prompt_tokens":1,"completion_tokens":1}}\n\n'
)
"""Providers report usage. Without it the site would estimate each turn's tokens."""
ENDING = chunk(LAST + b"data: [DONE]\n\n") + chunk(b"")


def calling(tool, arguments, at_once, steps=1):
    return json.dumps(
        {"function": {"name": tool, "arguments": json.dumps(arguments)}, "at_once": at_once, "steps": steps}
    )


def calls(step, function, at_once, **rest):
    made = [
        {"index": n, "id": f"call_{step}_{n}", "type": "function", "function": function}
        for n in range(at_once)
    ]
    return chunk(EVENT % (json.dumps({"tool_calls": made}).encode(), b"null")) + ENDING


class Answer:
    def __init__(self, transport, length):
        self.transport, self.length = transport, length
        self.began, self.sent = time.monotonic(), 0

    def send_due(self):
        """Whether there is more to send. After a delay it catches up, so the load never eases."""
        if self.transport.is_closing():
            return False
        now = time.monotonic()
        due = min(self.length, 1 + round((now - self.began) * RATE))
        data = b"".join([chunk(TOKEN % (number, now)) for number in range(self.sent, due)])
        self.sent = due
        self.transport.write(data if due < self.length else data + ENDING)
        return due < self.length


class Pacer:
    def __init__(self):
        self._phases = [[] for _ in range(PHASES)]
        self._running = None

    def add(self, answer):
        if answer.send_due():
            self._phases[int(answer.began * RATE * PHASES) % PHASES].append(answer)
            if self._running is None or self._running.done():
                self._running = asyncio.create_task(self._run())

    async def _run(self):
        for moment in itertools.count(int(time.monotonic() * RATE * PHASES) + 1):
            if phase := self._phases[moment % PHASES]:
                await asyncio.sleep(moment / (RATE * PHASES) - time.monotonic())
                phase[:] = [answer for answer in phase if answer.send_due()]
            elif not any(self._phases):
                return


class Connection(asyncio.Protocol):
    def __init__(self, pacer):
        self._pacer, self._received = pacer, b""

    def connection_made(self, transport):
        self._transport = transport

    def data_received(self, data):
        self._received += data
        head, whole, body = self._received.partition(b"\r\n\r\n")
        length = re.search(rb"(?i)content-length: *(\d+)", head)
        if not whole or (length and len(body) < int(length[1])):
            return
        self._received = b""
        if not head.startswith(b"POST"):
            self._transport.write(NOT_FOUND)
            return
        self._transport.write(STREAM_HEAD)
        self._answer(json.loads(body)["messages"])

    def _answer(self, messages):
        asked = max(place for place, message in enumerate(messages) if message["role"] == "user")
        prompt = str(messages[asked]["content"])  # It is a list where it holds an image.
        step = sum(message["role"] == "assistant" for message in messages[asked:])
        if prompt == HOLD:
            self._transport.write(chunk(TOKEN % (0, time.monotonic())))
        elif prompt.startswith('{"function"') and step < (order := json.loads(prompt))["steps"]:
            self._transport.write(calls(step, **order))
        else:
            self._pacer.add(Answer(self._transport, int(prompt) if prompt.isdecimal() else 1))


async def serve(port):
    pacer, loop = Pacer(), asyncio.get_running_loop()
    server = await loop.create_server(lambda: Connection(pacer), "127.0.0.1", port, backlog=4096)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1])))
