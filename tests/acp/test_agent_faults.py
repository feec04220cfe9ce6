import os
import signal

import pytest

from sessions_core.acp.exchange import Exchange, Update
from tests.acp.acp_agent import KEY, ask, call, command, is_alive
from tests.support.live import eventually
from threads.actions.branches import retry
from threads.actions.questions import answer
from threads.models.secrets import Secret

BEFORE = [["child"], ["stderr", f"Oh no, {KEY}"], ["say", "So far"], ["gate", "seen"]]


async def assert_recovers(acp_agent, chat, fault):
    failed = await chat.finished()
    assert (failed["text"], failed["status"]) == ("So far", "failed")
    assert fault in failed["error"]["detail"]
    assert failed["error"]["detail"].endswith("Its last words: Oh no, [hidden]")
    assert acp_agent.alive == []
    await eventually(lambda: not is_alive(*acp_agent.entries("child")))
    assert (await chat.run())["text"] == "Heard."


@pytest.mark.parametrize(
    ("steps", "fault"),
    [
        ([["exit", 3]], "exited with status 3."),
        ([["stdout", f"Using {KEY}"]], "not the Agent Client Protocol: Using [hidden]"),
        ([ask("1", "Run"), ["stdout", "x", 5_000_000]], "more than 4 MB"),
    ],
)
async def test_a_broken_agent_fails_the_turn_and_the_next_starts_afresh(acp_agent, steps, fault):
    chat = await acp_agent.chat()
    await chat.start(*BEFORE, *steps, ["hang"])
    await chat.sees("So far")
    acp_agent.open_gate("seen")
    await assert_recovers(acp_agent, chat, fault)


async def test_so_does_one_that_falls_silent(acp_agent, monkeypatch):
    wait, spoken = Exchange.next, []

    async def impatient(self, seconds):
        """The time is up as soon as the first words are in."""
        item = await wait(self, 0.01 if self in spoken else seconds)
        if isinstance(item, Update) and "So far" in str(item):
            spoken.append(self)
        return item

    monkeypatch.setattr(Exchange, "next", impatient)
    chat = await acp_agent.chat()
    await chat.start(*BEFORE)
    await assert_recovers(acp_agent, chat, "sent nothing for 0.01 seconds.")


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"command": "no-such-agent"}, "could not be started (no-such-agent: No such file"),
        ({"folder": "/no/such/folder"}, "could not be started (/no/such/folder: No such file"),
        ({"command": "sh -c 'echo Bad flag >&2; exit 2'"}, "exited with status 2.\nIts last words: Bad flag"),
        (
            {"command": "sh -c 'while read _; do :; done'", "silence_seconds": 1},
            "sent nothing for 1 seconds.",
        ),
        ({"command": """echo '{"jsonrpc": "2.0", "id": 0, "error": 1}'"""}, "not the Agent Client Protocol"),
        ({"command": command("signed-out")}, "is not signed in."),
        ({"env": Secret("under another key")}, "Enter them again in the admin."),
    ],
)
async def test_an_agent_that_cannot_start_says_why(acp_agent, fields, fault):
    await acp_agent.define(**fields)
    failure = (await (await acp_agent.chat()).run())["error"]
    assert failure["code"] == "agent_failed"
    assert fault in failure["detail"]
    assert acp_agent.alive == []


async def test_an_error_or_an_endless_answer_fails_only_that_turn(acp_agent, monkeypatch):
    monkeypatch.setattr("sessions_core.acp.update_writer.ANSWER_CHARACTERS", 20)
    chat = await acp_agent.chat()
    failed = await chat.run(["say", "So far"], ["fail", f"No credit on {KEY}"])
    assert (failed["text"], failed["status"]) == ("So far", "failed")
    assert failed["error"]["detail"] == "The agent “coder” answered with an error: No credit on [hidden]"
    failed = await chat.run(["count", 200], ["cancelled"])
    assert failed["text"] == "0 1 2 3 4 5 6 7 8 9 "
    assert "more than 20 characters" in failed["error"]["detail"]
    assert (await chat.run())["text"] == "Heard."
    assert len(acp_agent.heard("session/new")) == 1


async def test_a_death_is_noticed_though_a_child_holds_the_output_open(acp_agent, monkeypatch):
    monkeypatch.setattr("sessions_core.programs.EXIT_SECONDS", 0.05)
    try:
        failed = await (await acp_agent.chat()).run(["daemon"], ["exit", 3])
    finally:
        os.kill(*acp_agent.entries("daemon"), signal.SIGKILL)
    assert "exited with status 3." in failed["error"]["detail"]


async def test_after_a_call_that_may_have_run_the_agent_goes_on_only_if_a_person_agrees(
    live, acp_agent, owner
):
    chat = await acp_agent.chat()
    for prompts, (verdict, status) in enumerate([("reject", "cancelled"), ("once", "complete")], 1):
        await chat.run(call("1", "Deploy"), ["fail", "Overloaded"])
        await chat.do(retry)
        question = await chat.question()
        assert question["text"].startswith("“Deploy” was cut off, and may have run already.")
        assert len(acp_agent.heard("session/prompt")) == prompts
        await live.do(answer, chat.thread, owner, question["id"], verdict)
        assert (await chat.finished())["status"] == status
    assert chat.last["text"] == "Heard."
    assert "may or may not have run" in acp_agent.told[-1]
    assert len(acp_agent.heard("session/new")) == 1


async def test_a_session_whose_loading_kills_the_agent_is_given_up(acp_agent):
    chat = await acp_agent.chat()
    await chat.run()
    await chat.run(["exit", 1])
    acp_agent.open_gate("corrupt")
    assert "status 9" in (await chat.run())["error"]["detail"]
    await chat.start()
    await acp_agent.summarize()
    assert (await chat.finished())["text"] == "Heard."
