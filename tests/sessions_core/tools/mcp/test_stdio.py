import asyncio
import json
import sys
from dataclasses import replace

import psutil
import pytest

from sessions_core.tools import ToolError
from sessions_core.tools.mcp import ServerSpec, connection, discover
from sessions_core.workspace import Workspaces
from tests.support import mcp_server
from tests.support.client import wait_for

KEY = "a-very/secret key"
SPEC = ServerSpec("unruly", sys.executable, ("-I", mcp_server.__file__), (("KEY", KEY),))


def gone(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def ends(pid):
    await asyncio.to_thread(wait_for, lambda: gone(pid), "the process to end")


async def test_the_holders_of_a_key_share_one_server_which_ends_with_the_last_of_them():
    workspaces = Workspaces()
    async with workspaces.open("a") as first:
        async with workspaces.open("a") as second, workspaces.open("b") as other:
            pids = await asyncio.gather(*(each.call(SPEC, "pid", {}) for each in (first, second, other)))
        assert pids[0] == pids[1] != pids[2]
        assert gone(pids[2])
        grandchild = await first.call(SPEC, "spawn", {})
        assert not gone(pids[0])
    assert gone(pids[0])
    await ends(grandchild)


async def test_shutting_down_fails_a_running_call_and_ends_the_server():
    workspaces = Workspaces()
    async with workspaces.open("a") as workspace:
        held = asyncio.create_task(workspace.call(SPEC, "hold", {}))
        pid = await workspace.call(SPEC, "pid", {})
        await workspace.call(SPEC, "await_hold", {})
        assert await workspaces.close(20) == []
        with pytest.raises(ToolError):
            await held
    assert gone(pid)


async def test_a_changed_spec_reconnects_and_lets_running_calls_finish(workspace):
    old = await workspace.call(SPEC, "pid", {})
    held = asyncio.create_task(workspace.call(SPEC, "hold", {}))
    await workspace.call(SPEC, "await_hold", {})
    assert await workspace.call(replace(SPEC, env=()), "pid", {}) != old
    assert not held.done()
    held.cancel()
    await ends(old)


async def test_a_server_inherits_no_secret_and_its_own_are_hidden(workspace, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ours-alone")
    environment = json.loads(await workspace.call(SPEC, "surroundings", {}))
    assert "OPENAI_API_KEY" not in environment
    assert environment["KEY"] == "[hidden]"
    with pytest.raises(ToolError, match=r'"KEY": "\[hidden\]"'):
        await workspace.call(SPEC, "fail", {})
    assert KEY not in repr(SPEC)


async def test_a_death_in_mid_call_fails_it_and_the_next_call_starts_afresh(workspace, capfd, caplog):
    grandchild = await workspace.call(SPEC, "spawn", {})
    with pytest.raises(ToolError, match=r"“unruly” exited with status 3.*dying with \[hidden\]"):
        await workspace.call(SPEC, "die", {})
    await ends(grandchild)
    assert await workspace.call(SPEC, "echo", {"text": "a\x00b"}) == "a\ufffdb"
    assert KEY not in capfd.readouterr().err + caplog.text


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("flood", {}, "more than 2 MB"),
        ("flood", {"id_last": True}, "more than 2 MB"),
        ("garble", {}, "not MCP"),
    ],
)
async def test_an_answer_that_cant_be_taken_fails_that_call_alone(workspace, tool, arguments, words):
    held = asyncio.create_task(workspace.call(SPEC, "hold", {}))
    await workspace.call(SPEC, "await_hold", {})
    with pytest.raises(ToolError, match=words):
        await workspace.call(SPEC, tool, arguments)
    await workspace.call(SPEC, "release", {})
    assert await held == "done"


async def test_stray_lines_are_passed_over_but_not_without_end(workspace):
    assert await workspace.call(SPEC, "babble", {"lines": 3}) == "done"
    with pytest.raises(ToolError, match="not MCP"):
        await workspace.call(SPEC, "babble", {"lines": 5000})
    assert await workspace.call(SPEC, "echo", {}) == "done"


async def test_a_cancelled_call_keeps_a_server_that_still_answers(workspace):
    pid = await workspace.call(SPEC, "pid", {})
    held = asyncio.create_task(workspace.call(SPEC, "hold", {}))
    await workspace.call(SPEC, "await_hold", {})
    held.cancel()
    await asyncio.wait([held])
    assert await workspace.call(SPEC, "pid", {}) == pid


async def test_a_server_that_hangs_altogether_is_replaced(workspace, monkeypatch):
    monkeypatch.setattr(connection, "CHECK_SECONDS", 0.1)
    pid = await workspace.call(SPEC, "pid", {})
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(workspace.call(SPEC, "freeze", {}), 0.5)
    assert await workspace.call(SPEC, "pid", {}) != pid
    await ends(pid)


@pytest.mark.parametrize(
    ("command", "words"), [("no-such-program", "could not be started"), ("false", "exited with status 1")]
)
async def test_a_server_that_doesnt_start_says_why(workspace, command, words):
    with pytest.raises(ToolError, match=words):
        await workspace.call(ServerSpec("broken", command), "echo", {})


async def test_a_server_that_never_greets_is_given_up_on_and_ended():
    before = set(psutil.Process().children())
    with pytest.raises(ToolError, match="didn't answer"):
        await discover(ServerSpec("mute", "sleep", ("600",)), 0.5)
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize("era", ["old", "new"])
async def test_a_server_that_knows_only_the_handshake_or_only_discovery_is_called(workspace, era):
    assert await workspace.call(replace(SPEC, env=(("MCP_ERA", era),)), "echo", {"text": "hi"}) == "hi"
