from contextvars import ContextVar

from channels.testing import WebsocketCommunicator

from threads.asgi import ThreadsApplication
from threads.credentials import SignedIn


async def test_a_tab_keeps_nothing_that_its_sign_in_left_in_the_context(live, owner, monkeypatch):
    left = ContextVar("left", default=None)

    def sign_in(headers):
        left.set("as Django leaves a connection")
        return SignedIn(owner)

    async def consumer(scope, receive, send):
        await send({"type": "seen", "user": scope["user"], "left": left.get()})

    monkeypatch.setattr("threads.live.handshake.sign_in", sign_in)
    monkeypatch.setattr("threads.asgi.TabConsumer.as_asgi", lambda: consumer)
    socket = WebsocketCommunicator(ThreadsApplication(None), "/ws/")
    assert await socket.receive_output(20) == {"type": "seen", "user": owner, "left": None}
