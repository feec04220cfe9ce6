"""The load: sockets that note when each frame came, and leave reading it until the measuring is over."""

import asyncio
import json
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

import aiohttp

OPENING_AT_ONCE = 20
PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Received:
    """One answer, as one tab got it."""

    finished: bool
    numbers: list[int]
    delays: list[float]
    first_at: float | None


class Tab:
    def __init__(self, socket, thread):
        self.socket, self.thread = socket, thread
        self._frames, self._ended = [], asyncio.Event()

    async def listen(self):
        """Runs for as long as the tab is open, which also answers the server's pings."""
        async for message in self.socket:
            if message.type is not aiohttp.WSMsgType.TEXT:
                break
            self._frames.append((time.monotonic(), message.data))
            if '"turn.finished"' in message.data or '"detail"' in message.data:
                self._ended.set()
        self._ended.set()

    async def ask(self, tokens):
        await self.socket.send_json({"type": "prompt", "thread": self.thread, "text": str(tokens)})

    async def wait(self):
        """Until the turn ends, the prompt is refused or the socket closes."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._ended.wait(), PATIENCE_SECONDS)

    def take(self):
        """What came since the last call."""
        frames, self._frames = self._frames, []
        self._ended.clear()
        finished, numbers, delays, first_at = False, [], [], None
        for came_at, text in frames:
            match json.loads(text):
                case {"type": "message.delta", "text": new}:
                    tokens = new.split()
                case {"message": message} | {"messages": [*_, message]} if message["role"] == "assistant":
                    tokens = message["text"].split()[len(numbers) :]
                case {"type": "turn.finished", "reason": reason}:
                    tokens, finished = [], reason == "end_turn"
                case _:
                    continue
            for number, _at, sent_at in (token.partition("@") for token in tokens):
                numbers.append(int(number))
                delays.append(came_at - float(sent_at))
                first_at = first_at or came_at
        return Received(finished, numbers, delays, first_at)


@asynccontextmanager
async def opened(server, threads, headers_by_thread=None):
    """A tab for each of `threads`, which has got its snapshot."""
    turnstile, listeners = asyncio.Semaphore(OPENING_AT_ONCE), []

    async def open_one(thread):
        headers = headers_by_thread[thread] if headers_by_thread else server.headers
        async with turnstile:
            socket = await client.ws_connect(f"ws://127.0.0.1:{server.port}/ws/", headers=headers)
            await socket.send_json({"type": "open", "thread": thread})
            while (frame := await socket.receive_json(timeout=PATIENCE_SECONDS))["type"] != "snapshot":
                assert frame["type"] != "error", frame
        tab = Tab(socket, thread)
        listeners.append(asyncio.create_task(tab.listen()))
        return tab

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as client:
        try:
            yield await asyncio.gather(*map(open_one, threads))
        finally:
            for listener in listeners:
                listener.cancel()
