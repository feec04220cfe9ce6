"""The runtime and the consumer in this process. The tick stands still, so a test takes its steps by hand."""

import asyncio
from collections import defaultdict
from contextlib import contextmanager
from itertools import count
from unittest import mock

import pytest
from channels.testing import WebsocketCommunicator

import threads.runtime
from agentsite.accounts.credentials import of_token
from agentsite.accounts.models import Token
from tests.support.scripted_model import PATIENCE_SECONDS, ScriptedModel
from tests.support.stored import new_thread
from tests.support.viewer import Viewer, look
from threads.live.consumer import TabConsumer
from threads.log.frames import committed
from threads.runtime.tick import Tick


class ScriptedModels:
    def __init__(self, model):
        self.for_chat = self.for_summaries = lambda agent: model
        self.warm = self.aclose = mock.AsyncMock()


class Tab:
    """One socket, with a viewer for each thread that it hears of."""

    def __init__(self, user, credential, read_only=False):
        self.socket = WebsocketCommunicator(TabConsumer.as_asgi(), "/ws/")
        self.socket.scope |= {"user": user, "credential": credential, "read_only": read_only}
        self.viewers = defaultdict(Viewer)
        self.frames = []
        self._refs = count()

    async def receive(self):
        frame = await self.socket.receive_json_from(PATIENCE_SECONDS)
        self.frames.append(frame)
        self.viewers[frame["thread"]].fold(frame)
        return frame

    async def until(self, holds):
        while not holds():
            await self.receive()

    async def ask(self, kind, thread=None, **fields):
        """Send a frame, and return its ack or its error."""
        ref = next(self._refs)
        await self.socket.send_json_to({"type": kind, "thread": thread, "ref": ref, **fields})
        await self.until(lambda: self.frames and self.frames[-1].get("ref") == ref)
        return self.frames[-1]

    async def open(self, thread, **fields):
        assert (await self.ask("open", thread, **fields))["type"] == "ack"
        return self.viewers[thread]

    async def sees(self, thread, text, status):
        await self.until(lambda: (text, status) in self.viewers[thread].said)

    async def sees_idle(self, thread):
        await self.until(lambda: self.viewers[thread].fields["status"] == "idle")

    async def leave(self):
        if not self.socket.future.done():
            await self.socket.disconnect(timeout=PATIENCE_SECONDS)


class Live:
    def __init__(self):
        self.model = ScriptedModel()
        self.tabs = []

    async def start(self):
        self.runtime = await threads.runtime.start(ScriptedModels(self.model))

    async def do(self, work, *args, **kwargs):
        return await self.runtime.lanes.write(work, *args, **kwargs)

    async def thread(self, user):
        """It has a title, so that no turn asks the model for one."""
        return await self.do(new_thread, user, "Titled")

    async def look(self, thread, user):
        return await self.do(look, thread, user)

    async def tab(self, user, *opened):
        token = await self.do(lambda: Token.find(Token.issue(user)))
        self.tabs.append(tab := Tab(user, of_token(token.pk)))
        assert (await tab.socket.connect(PATIENCE_SECONDS))[0]
        for thread in opened:
            await tab.open(thread)
        return tab

    async def answering(self, tab, thread, text="So far"):
        """Prompt "Hi", and return the model's call once the tab shows the answer's beginning."""
        assert (await tab.ask("prompt", thread, text="Hi"))["type"] == "ack"
        call = await self.model.next_call()
        call.send(text)
        await tab.sees(thread, text, "streaming")
        return call

    def refs(self):
        return {session["thread"]: session["refs"] for session in self.runtime.live_sessions()}

    async def refs_become(self, expected):
        await eventually(lambda: self.refs() == expected)


async def eventually(holds):
    """For a state that nothing announces, such as a ref count."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not holds():  # noqa: ASYNC110
            await asyncio.sleep(0.002)


@contextmanager
def unannounced():
    """Changes made inside are committed, but this process hears nothing, as if another had made them."""
    with mock.patch.object(committed, "send"):
        yield


class Gate:
    """Stands in for a lane, and holds up its work, before it or after it, until opened."""

    def __init__(self, lane, *, after=False):
        self._lane, self._after = lane, after
        self._reached, self._opened = asyncio.Event(), asyncio.Event()
        self.open, self.aclose = self._opened.set, lane.aclose

    async def reached(self):
        await asyncio.wait_for(self._reached.wait(), PATIENCE_SECONDS)

    async def __call__(self, work, *args, **kwargs):
        result = await self._lane(work, *args, **kwargs) if self._after else None
        self._reached.set()
        await self._opened.wait()
        return result if self._after else await self._lane(work, *args, **kwargs)


@pytest.fixture
async def live(transactional_db, monkeypatch):
    monkeypatch.setattr(Tick, "run", mock.AsyncMock())
    monkeypatch.setattr("threads.runtime.tick.HINT_SECONDS", 0)
    monkeypatch.setattr("threads.runtime.core.WARM_AFTER_SECONDS", 0)
    live = Live()
    await live.start()
    yield live
    try:
        for tab in live.tabs:
            await tab.leave()
    finally:
        await threads.runtime.stop(0)
