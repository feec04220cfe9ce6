import asyncio
from itertools import count

import pytest

import threads.runtime
from sessions_core.model import ModelError
from tests.acp.acp_agent import ask, call, command
from tests.support.live import eventually
from threads.actions.branches import regenerate
from threads.actions.forks import fork_thread
from threads.actions.prompts import cancel
from threads.actions.threads import set_agent
from threads.models import Thread
from threads.models.secrets import Secret
from threads.runtime.recorder import TurnRecorder

RECAP = [
    "The conversation so far, in summary:\n\nTHE GIST",
    "Its latest messages:\n\nUser: Hello\n\nAssistant: Heard.",
    "Hello",
]


async def test_a_thread_whose_writes_wait_holds_up_no_other_however_much_it_is_sent(acp_agent, monkeypatch):
    stored, add = asyncio.Event(), TurnRecorder.add

    async def add_slowly(recorder, parts):
        await stored.wait()
        await add(recorder, parts)

    monkeypatch.setattr(TurnRecorder, "add", add_slowly)
    monkeypatch.setattr("sessions_core.acp.exchange.WAITING_CHARACTERS", 50_000)
    slow, flooded, other = [await acp_agent.chat() for _ in range(3)]
    await slow.start(call("1", "Slow"), ["count", 100], ["say", "End of slow"])
    await flooded.start(call("1", "Slow"), ["say", "x" * 30_000], ["count", 200], ["say", "End of flood"])
    await eventually(lambda: str(acp_agent.entries("said")).count("End of") == 2)
    assert (await other.run())["text"] == "Heard."
    stored.set()
    assert (await slow.finished())["text"].endswith("98 99 End of slow")
    failed = await flooded.finished()
    assert "more than could be stored" in failed["error"]["detail"]
    assert "x0 1 2 " in failed["text"]


async def test_threads_share_a_process_which_ends_with_the_last_session(live, acp_agent, owner):
    one, two = await acp_agent.chat(), await acp_agent.chat()
    assert acp_agent.pids == []
    await one.start(["say", "One"], ["gate", "go"])
    await one.sees("One")
    assert (await two.run(["say", "Two"]))["text"] == "Two"
    await live.do(cancel, one.thread, owner)
    await one.tab.leave()
    await live.refs_become({two.thread: 1})
    acp_agent.open_gate("go")
    await eventually(lambda: acp_agent.heard("session/close"))
    assert len(acp_agent.alive) == len(acp_agent.pids) == 1
    await two.tab.leave()
    await eventually(lambda: not acp_agent.alive)


async def test_a_changed_definition_gets_a_new_process_which_loads_the_session(acp_agent):
    chat = await acp_agent.chat()
    await chat.run()
    [old] = acp_agent.pids
    await acp_agent.define(env=Secret.of("AGENT_KEY=another"))
    await chat.run()
    assert chat.viewer.said == [("Hello", "complete"), ("Heard.", "complete")] * 2
    assert [len(acp_agent.heard(method)) for method in ("session/new", "session/load")] == [1, 1]
    await eventually(lambda: len(acp_agent.alive) == 1 and old not in acp_agent.alive)


@pytest.mark.parametrize("flags", [(), ("load", "forgetful")])
async def test_a_session_that_cannot_be_loaded_goes_on_from_a_summary(acp_agent, flags):
    await acp_agent.define(command=command(*flags))
    chat = await acp_agent.chat()
    await chat.run()
    await chat.tab.leave()
    await eventually(lambda: not acp_agent.alive)
    chat = await acp_agent.chat(chat.thread)
    await chat.start()
    await acp_agent.summarize()
    assert (await chat.finished())["text"] == "Heard."
    assert acp_agent.told == RECAP
    notice, _ = chat.last["parts"]
    assert notice["type"] == "notice"
    assert "only from a summary" in notice["text"]
    assert len(acp_agent.heard("session/load")) == len(flags) // 2


async def test_a_history_that_the_session_has_not_seen_gets_a_new_one(live, acp_agent, owner):
    sessions = count(2)

    async def begins_anew(chat):
        (await live.model.next_call(background=True)).fail(ModelError("down", "No model answers."))
        assert (await chat.finished())["text"] == "Heard."
        assert len(acp_agent.heard("session/new")) == next(sessions)
        assert "began a new session" in chat.last["parts"][0]["text"]
        assert "began a new session" not in str(acp_agent.told)
        assert acp_agent.told[0].startswith("Its latest messages:\n\nUser: Hello\n\nAssistant: Heard.")

    chat = await acp_agent.chat()
    await chat.run()
    second = await chat.run()
    await live.do(regenerate, chat.thread, owner, second["id"])
    await chat.tab.until(lambda: chat.last["id"] != second["id"] and chat.viewer.fields["status"] == "busy")
    await begins_anew(chat)

    fork = await acp_agent.chat(str((await live.do(fork_thread, chat.thread, owner)).thread_id))
    await fork.start()
    await begins_anew(fork)

    await live.do(set_agent, chat.thread, owner, "default")
    await chat.start()
    (await live.model.next_call()).answer("Somebody else")
    await chat.finished()
    await live.do(set_agent, chat.thread, owner, "coder")
    await chat.start()
    await begins_anew(chat)
    assert "Somebody else" in acp_agent.told[0]

    # As another server process leaves it, having taken the same session one turn further.
    bookmark = (await live.do(Thread.objects.get, id=chat.thread)).bookmark
    await live.do(set_agent, chat.thread, owner, "default")
    await chat.start()
    (await live.model.next_call()).answer("Elsewhere")
    bookmark["through"] = (await chat.finished())["id"]
    await live.do(Thread.objects.filter(id=chat.thread).update, agent="coder", bookmark=bookmark)
    await chat.start()
    await begins_anew(chat)
    assert acp_agent.heard("session/load") == []


async def test_stop_cancels_and_what_comes_late_stays_out_of_the_next_turn(live, acp_agent, owner):
    chat = await acp_agent.chat()
    await chat.start(
        ["say", "So far"], ["cancelled"], ["gate", "next"], ["count", 100], ask("1", "Late"), ["answers"]
    )
    await chat.sees("So far")
    await live.do(cancel, chat.thread, owner)
    await chat.finished()
    await chat.start()
    acp_agent.open_gate("next")
    assert (await chat.finished())["parts"] == [{"type": "text", "text": "Heard."}]
    assert chat.viewer.said[1] == ("So far", "cancelled")
    assert [len(acp_agent.heard(method)) for method in ("session/new", "session/cancel")] == [1, 1]


async def test_an_agent_that_ignores_stop_is_ended_once_other_turns_are_over(
    live, acp_agent, owner, monkeypatch
):
    monkeypatch.setattr("sessions_core.acp.process.CANCEL_SECONDS", 0.01)
    deaf, other = await acp_agent.chat(), await acp_agent.chat()
    await other.start(["say", "Other"], ["gate", "go"])
    await deaf.start(["say", "So far"], ["hang"])
    await other.sees("Other")
    await deaf.sees("So far")
    [old] = acp_agent.pids
    await live.do(cancel, deaf.thread, owner)
    await deaf.finished()
    await deaf.start()
    await acp_agent.summarize()
    assert (await deaf.finished())["text"] == "Heard."
    acp_agent.open_gate("go")
    assert (await other.finished())["status"] == "complete"
    await eventually(lambda: old not in acp_agent.alive)


async def test_a_drain_ends_the_process_and_hands_a_waiting_turn_over(live, acp_agent, monkeypatch):
    monkeypatch.setattr("threads.runtime.core.HAND_OVER_SECONDS", 60)
    chat = await acp_agent.chat()
    await chat.start(["say", "So far"], ask("1", "Run"), ["hang"])
    await chat.question()
    await chat.tab.leave()
    await threads.runtime.stop(0)
    await eventually(lambda: not acp_agent.alive)
    await live.start()
    chat = await acp_agent.chat(chat.thread)
    assert (chat.viewer.fields["status"], chat.viewer.fields["question"]) == ("busy", None)
    await live.runtime.tick.mend_turns()
    await chat.finished()
    assert chat.viewer.said[1:] == [("So far", "interrupted"), ("Heard.", "complete")]
