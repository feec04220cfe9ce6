"""An in-process model that says nothing until a test tells it to."""

import asyncio

from sessions_core.model import Delta, Finish, Loss, Notice, Usage

PATIENCE_SECONDS = 10
"""Only turns a hang into a failure: no test waits this long."""


class Call:
    """One request to the model. Its reader gets what is scripted here, in order."""

    def __init__(self, request):
        self.request = request
        self._script = asyncio.Queue()
        self._closed = asyncio.Event()

    def send(self, text):
        self._script.put_nowait(Delta("text", text))

    def reason(self, text):
        self._script.put_nowait(Delta("reasoning", text))

    def notice(self, text):
        self._script.put_nowait(Notice(text))

    def lose(self, text, *, lasting=False):
        self._script.put_nowait(Loss(text, lasting))

    def finish(self, reason="end_turn", *, calls=(), usage=None):
        self._script.put_nowait(Finish(reason, calls, usage or Usage()))

    def answer(self, text):
        self.send(text)
        self.finish()

    def fail(self, error):
        self._script.put_nowait(error)

    @property
    def is_closed(self):
        return self._closed.is_set()

    async def closed(self):
        """Wait until the request is over, whichever side ended it."""
        await asyncio.wait_for(self._closed.wait(), PATIENCE_SECONDS)

    async def delivered(self):
        """Wait until the reader has dealt with all that was scripted so far."""
        await asyncio.wait_for(self._script.join(), PATIENCE_SECONDS)


class ScriptedModel:
    """A `Model` whose every request waits for the test to answer it."""

    def __init__(self, name="scripted:model", context_tokens=None):
        self.name = name
        self.context_tokens = context_tokens
        self.calls = []
        self._waiting = {False: asyncio.Queue(), True: asyncio.Queue()}

    async def prepare(self):
        pass

    async def next_call(self, *, background=False):
        """The oldest request not yet handed out. Titles and summaries queue apart, as `background`."""
        return await asyncio.wait_for(self._waiting[background].get(), PATIENCE_SECONDS)

    async def stream(self, request):
        call = Call(request)
        self.calls.append(call)
        self._waiting[request.background].put_nowait(call)
        try:
            while True:
                chunk = await call._script.get()
                try:
                    if isinstance(chunk, Exception):
                        raise chunk
                    yield chunk
                finally:
                    call._script.task_done()
                if isinstance(chunk, Finish):
                    return
        finally:
            call._closed.set()
