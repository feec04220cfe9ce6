import json
import logging

import pytest

from sessions_core.tools import ToolError
from sessions_core.tools.mcp import ServerSpec
from tests.support.mcp_server import HttpServer


@pytest.fixture
def server():
    with HttpServer() as server:
        yield server


@pytest.fixture
def spec(server):
    return ServerSpec("web", url=f"{server.url}?key=key-in-url", headers=(("X-Key", "Bearer key-in-header"),))


async def test_keys_are_sent_and_hidden_when_they_come_back(workspace, spec, caplog):
    caplog.set_level(logging.DEBUG, "sessions_core")
    seen = json.loads(await workspace.call(spec, "surroundings", {}))
    assert (seen["path"], seen["X-Key"]) == ("/mcp?[hidden]", "[hidden]")
    assert "key-in" not in caplog.text + repr(spec)


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize(
    ("tool", "words"), [("flood", "more than 2 MB"), ("garble", "not MCP"), ("die", "closed the connection")]
)
async def test_a_bad_answer_fails_that_call_and_the_next_one_works(
    workspace, server, spec, streams, tool, words
):
    server.streams = streams
    with pytest.raises(ToolError, match=words):
        await workspace.call(spec, tool, {})
    assert await workspace.call(spec, "echo", {"text": "hello"}) == "hello"


@pytest.mark.parametrize("status", [404, 400])
async def test_a_server_that_was_restarted_is_connected_to_again_unnoticed(workspace, server, spec, status):
    server.forgotten = status
    await workspace.call(spec, "echo", {})
    server.sessions.clear()
    assert await workspace.call(spec, "echo", {"text": "again"}) == "again"


async def test_a_refused_key_is_named_as_the_cause(workspace, server, spec):
    server.status = 401
    with pytest.raises(ToolError, match=r"refused our credentials \(HTTP 401\)"):
        await workspace.call(spec, "echo", {})


async def test_a_server_that_is_down_fails_the_call(workspace, caplog):
    with HttpServer() as server:
        spec = ServerSpec("web", url=f"{server.url}?key=key-in-url")
    with pytest.raises(ToolError, match="“web” can't be reached") as failure:
        await workspace.call(spec, "echo", {})
    assert "key-in-url" not in str(failure.value) + caplog.text


async def test_an_address_that_takes_no_transport_gives_its_first_answer(workspace, server, spec):
    server.status, server.streams = 404, True
    with pytest.raises(ToolError, match="answered with an error: Not Found"):
        await workspace.call(spec, "echo", {})
