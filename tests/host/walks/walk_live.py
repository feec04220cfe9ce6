"""The socket and a running turn, where a user's key travels between Python threads and into hints."""

from types import SimpleNamespace
from unittest import mock

import pytest
from channels.db import database_sync_to_async
from channels.testing import WebsocketCommunicator
from django.core.asgi import get_asgi_application
from django.utils import timezone

from tests.support.scripted_model import PATIENCE_SECONDS, ScriptedModel
from tests.support.stored import new_thread
from threads import runtime
from threads.actions.members import set_member
from threads.asgi import with_threads
from threads.models import Role, Thread
from threads.users import name_of


@pytest.fixture
async def model(transactional_db):
    model = ScriptedModel()
    idle, pick = mock.AsyncMock(), lambda agent: model
    await runtime.start(SimpleNamespace(for_chat=pick, for_summaries=pick, warm=idle, aclose=idle))
    yield model
    await runtime.stop(0)


async def until(socket, holds):
    while not holds(frame := await socket.receive_json_from(PATIENCE_SECONDS)):
        assert frame["type"] != "error", frame
    return frame


async def test_a_member_is_listed_seen_and_answered_over_the_socket(model, api, person):
    @database_sync_to_async
    def prepare():
        ann, bob = person("ann"), person("bob")
        thread = new_thread(ann, "Toner")
        Thread.objects.update(active_at=timezone.now())  # A thread that was never used is not listed.
        return ann, bob, thread, api(bob).client.session.session_key

    ann, bob, thread, session = await prepare()
    headers = {"host": "testserver", "origin": "http://testserver", "cookie": f"sessionid={session}"}
    socket = WebsocketCommunicator(
        with_threads(get_asgi_application()),
        "/support/chat/ws/",
        [(name.encode(), value.encode()) for name, value in headers.items()],
    )
    assert (await socket.connect(PATIENCE_SECONDS))[0]

    await database_sync_to_async(set_member)(thread, ann, name_of(bob), Role.EDITOR)
    await until(socket, lambda frame: frame["type"].startswith("sidebar") and frame["thread"] == thread)

    await socket.send_json_to({"type": "open", "thread": thread})
    await socket.send_json_to({"type": "presence", "thread": thread, "state": "here"})
    assert (await until(socket, lambda frame: frame["type"] == "presence"))["here"] == [name_of(bob)]

    await socket.send_json_to({"type": "prompt", "thread": thread, "text": "Is it low?"})
    call = await model.next_call()
    assert name_of(bob) in repr(call.request)
    call.answer("It is empty")
    await until(socket, lambda frame: "It is empty" in str(frame))
    await socket.disconnect()
