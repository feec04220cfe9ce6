"""The baseline: an ASGI application for plain Daphne that hands on a model's tokens and keeps nothing.

It knows the socket's `open` and `prompt` frames, and has no accounts, no database and no Django.
"""

import asyncio
import json
import os
from functools import cache

import aiohttp


@cache
def model_client():
    return aiohttp.ClientSession(os.environ["OPENAI_BASE_URL"] + "/", connector=aiohttp.TCPConnector(limit=0))


async def tokens(prompt):
    request = {"model": "paced", "messages": [{"role": "user", "content": prompt}], "stream": True}
    async with model_client().post("chat/completions", json=request) as response:
        async for line in response.content:
            if line[6:7] == b"{" and (text := json.loads(line[6:])["choices"][0]["delta"].get("content")):
                yield text


class Room:
    """The tabs that have one thread open."""

    def __init__(self, thread):
        self.thread, self.tabs, self.turn = thread, set(), None

    async def answer(self, prompt):
        async for text in tokens(prompt):
            await self.tell({"type": "message.delta", "thread": self.thread, "text": text})
        await self.tell({"type": "turn.finished", "thread": self.thread, "reason": "end_turn"})

    async def tell(self, frame):
        event = {"type": "websocket.send", "text": json.dumps(frame)}
        for tab in self.tabs:
            await tab(event)


room_of = cache(Room)


async def application(scope, receive, send):
    if scope["type"] != "websocket":
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})
        return
    await receive()
    await send({"type": "websocket.accept"})
    room = None
    while text := (await receive()).get("text"):
        match json.loads(text):
            case {"type": "open", "thread": thread}:
                room = room_of(thread)
                room.tabs = room.tabs | {send}
                await send({"type": "websocket.send", "text": '{"type": "snapshot"}'})
            case {"type": "prompt", "text": prompt}:
                room.turn = asyncio.create_task(room.answer(prompt))
    if room:
        room.tabs = room.tabs - {send}
