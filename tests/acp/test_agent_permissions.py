import pytest

from agentsite.editor import updates
from agentsite.editor.approvals import options_of
from sessions_core.acp.approvals import ONLY_ONCE
from sessions_core.acp.exchange import Exchange
from tests.acp.acp_agent import KEY, ask, call, progress
from tests.support.live import eventually, unannounced
from tests.support.stored import share
from threads.actions.prompts import cancel
from threads.actions.questions import answer
from threads.models import Thread
from threads.refusals import Conflict, Invalid


async def test_requests_are_asked_one_by_one_and_the_first_answer_picks_the_agents_option(
    live, acp_agent, owner, ann
):
    chat = await acp_agent.chat()
    await live.do(share, chat.thread, owner, ann)
    diff = {"type": "diff", "path": "/a", "newText": "new"}
    await chat.start(
        call("1", "Write"),
        ask("1", "Write /a", content=[diff]),
        ask("2", "Second"),
        ask("3", "Third"),
        ask("4", "Fourth", ["allow_once"]),
        ["gate", "asked"],
        ["say", "Meanwhile "],
        ["answers"],
    )
    question = await chat.question()
    assert question["outside"] is True
    assert (question["text"], question["options"]) == (
        "Allow “Write /a”?\n\n/a\n+new",
        ["once", "always", "reject"],
    )
    assert chat.viewer.fields["status"] == "waiting"
    acp_agent.open_gate("asked")
    await chat.sees("Meanwhile ")
    for verdict in ("once", "always", "reject"):
        await live.do(answer, chat.thread, ann, question["id"], verdict)
        with pytest.raises(Conflict):
            await live.do(answer, chat.thread, owner, question["id"], "once")
        question = await chat.question(after=question)
    with pytest.raises(Invalid):
        await live.do(answer, chat.thread, owner, question["id"], "always")
    await live.do(answer, chat.thread, owner, question["id"], "reject")

    last = await chat.finished()
    assert last["text"] == "Meanwhile my-allow_once,my-allow_always,my-reject_once,cancelled"
    assert [part["approved_by"] for part in last["parts"] if "approved_by" in part] == ["ann", "ann"]
    assert [part["answered_by"] for part in last["parts"] if "answered_by" in part] == ["ann", "owner"]
    assert (await live.do(Thread.objects.get)).allowed_tools == []
    chat.viewer.assert_equals(await live.look(chat.thread, owner))


async def test_a_question_has_no_time_out_and_takes_an_answer_that_no_hint_announces(
    live, acp_agent, owner, monkeypatch
):
    limits, wait = [], Exchange.next
    monkeypatch.setattr(Exchange, "next", lambda self, seconds: limits.append(seconds) or wait(self, seconds))
    monkeypatch.setattr("threads.runtime.waiting.RECHECK_SECONDS", 0.02)
    chat = await acp_agent.chat()
    await chat.start(ask("1", "Run"), ["answers"])
    question = await chat.question()
    await eventually(lambda: limits[-1] is None)

    def answer_elsewhere():
        with unannounced():
            answer(chat.thread, owner, question["id"], "once")

    await live.do(answer_elsewhere)
    assert (await chat.finished())["text"] == "my-allow_once"
    assert limits[-1] == 600


async def test_a_question_closes_on_stop_and_when_the_agent_no_longer_waits(live, acp_agent, owner):
    chat = await acp_agent.chat()
    await chat.start(ask("1", "Run"), ask("2", "Run"), ["answers"], ["cancelled"], ["say", "Late"])
    await chat.question()
    await live.do(cancel, chat.thread, owner)
    assert (await chat.finished())["status"] == "cancelled"
    assert chat.viewer.fields["question"] is None
    assert "before this call ran" in next(part["content"] for part in chat.last["parts"] if "content" in part)

    for gate, step, heard in [
        ("a", ["withdraw"], "withdrawn"),
        ("b", progress("1", status="failed"), "cancelled"),
    ]:
        await chat.start(ask("1", "Run"), ["gate", gate], step, ["answers"], ["gate", gate * 2])
        await chat.question()
        acp_agent.open_gate(gate)
        await chat.sees(heard)
        await chat.tab.until(lambda: chat.viewer.fields["status"] == "busy")
        assert chat.viewer.fields["question"] is None
        acp_agent.open_gate(gate * 2)
        await chat.finished()
    assert "cancelled,cancelled" in str(acp_agent.entries("said"))


async def test_the_agents_options_keep_their_names_and_always_picks_none_of_several(live, acp_agent, owner):
    options = [
        {"kind": "allow_always", "name": "Yes, and bypass permissions", "optionId": "always"},
        {"kind": "allow_always", "name": f"Yes, for {KEY}", "optionId": "edits"},
        {"kind": "allow_once", "name": "Yes", "optionId": "yes"},
        {"kind": "reject_always", "name": "Never", "optionId": "never"},
    ]
    chat = await acp_agent.chat()
    await chat.start(*(ask(id, "Code", options) for id in "123"), ask("4", "Code", options[:2]), ["answers"])
    question = await chat.question()
    assert question["choices"] == [
        {"id": "choice-1", "name": "Yes, and bypass permissions", "kind": "allow_always"},
        {"id": "choice-2", "name": "Yes, for [hidden]", "kind": "allow_always"},
        {"id": "choice-3", "name": "Yes", "kind": "allow_once"},
        {"id": "choice-4", "name": "Never", "kind": "reject_always"},
    ]
    assert options_of(question) == {
        choice["id"]: {"name": choice["name"], "kind": choice["kind"]} for choice in question["choices"]
    }
    for text in ("always", "choice-2", "choice-4"):
        await live.do(answer, chat.thread, owner, question["id"], text)
        question = await chat.question(after=question)
    assert question["options"] == ["reject"]
    assert list(options_of(question)) == ["choice-1", "choice-2", "reject"]
    for text in ("always", "choice-3", "edits"):
        with pytest.raises(Invalid):
            await live.do(answer, chat.thread, owner, question["id"], text)
    await live.do(answer, chat.thread, owner, question["id"], "reject")

    last = await chat.finished()
    assert last["text"] == "yes,edits,never,cancelled"
    calls = [part for part in last["parts"] if part["type"] == "tool_call"]
    assert ["approved_by" in part for part in calls] == [True, True, False, False]
    assert sum("answered_by" in part for part in last["parts"]) == 2
    assert [part["text"] for part in last["parts"] if part["type"] == "notice"] == [ONLY_ONCE]
    shown = [
        update["content"]["text"] for update in updates.answer(None, last, "key") if "messageId" in update
    ]
    assert shown == [f"\n\n> {ONLY_ONCE}\n\n", last["text"]]
