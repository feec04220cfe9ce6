import json

import pytest

from sessions_core.tools import ToolError
from sessions_core.tools.mcp import ServerSpec
from tests.support.mcp_server import HttpServer, SseServer


@pytest.fixture
def server():
    with SseServer() as server:
        yield server


@pytest.fixture
def spec(server):
    return ServerSpec("old", url=server.url, headers=(("X-Key", "key-in-header"),))


async def test_keys_are_sent_and_hidden_when_they_come_back(workspace, spec):
    assert json.loads(await workspace.call(spec, "surroundings", {}))["X-Key"] == "[hidden]"


@pytest.mark.parametrize(
    ("tool", "words"), [("flood", "more than 2 MB"), ("garble", "not MCP"), ("die", "closed the connection")]
)
async def test_a_bad_answer_fails_that_call_and_the_next_one_works(workspace, spec, tool, words):
    with pytest.raises(ToolError, match=words):
        await workspace.call(spec, tool, {})
    assert await workspace.call(spec, "echo", {"text": "hello"}) == "hello"


@pytest.mark.parametrize("status", [401, 404, 500])
async def test_a_refused_post_fails_its_call_with_the_status(workspace, server, spec, status):
    await workspace.call(spec, "echo", {})
    server.status = status
    with pytest.raises(ToolError, match=f"HTTP {status}"):
        await workspace.call(spec, "echo", {})
    server.status = 202
    assert await workspace.call(spec, "echo", {}) == "done"


async def test_nothing_is_posted_to_another_origin(workspace, server, spec):
    with HttpServer() as other:
        server.endpoint = other.url
        with pytest.raises(ToolError, match="not its own address"):
            await workspace.call(spec, "echo", {})
        assert not other.sessions
