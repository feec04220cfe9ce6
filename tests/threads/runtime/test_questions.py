import pytest
from django.contrib.auth.models import Group

from tests.support.live import eventually
from tests.support.stored import share
from tests.threads.runtime.agent import call_to, configure, offered, results_in
from threads.actions import turns
from threads.actions.prompts import cancel, prompt
from threads.actions.questions import answer
from threads.log.change import changing
from threads.models import Agent
from threads.refusals import Conflict, Invalid


async def waiting(live, owner, *calls):
    """A thread whose first step made these calls, and the question that it waits on."""
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    (await live.answering(tab, thread)).finish(calls=calls)
    await tab.until(lambda: tab.viewers[thread].fields["question"])
    return thread, tab, tab.viewers[thread].fields["question"]["id"]


async def test_a_question_holds_no_lease_and_takes_the_first_answer_of_any_editor(live, owner, ann):
    thread, tab, question = await waiting(live, owner, call_to("ask_user", question="Which?"))
    await live.refs_become({thread: 1})
    await live.do(share, thread, owner, ann)
    await live.do(answer, thread, ann, question, "Green")
    with pytest.raises(Conflict):
        await live.do(answer, thread, owner, question, "Red")

    resumed = await live.model.next_call()
    assert results_in(resumed) == ["Green"]
    resumed.answer("Good")
    await tab.sees_idle(thread)
    parts = tab.viewers[thread].messages[-1]["parts"]
    assert [part["type"] for part in parts] == ["text", "tool_call", "tool_result", "text"]
    assert parts[2]["answered_by"] == "ann"
    tab.viewers[thread].assert_equals(await live.look(thread, owner))


async def test_whoever_may_not_use_the_agent_is_told_that_someone_else_must_answer(live, owner):
    thread, _tab, question = await waiting(live, owner, call_to("ask_user", question="Which?"))
    await live.do(lambda: Agent.objects.get().groups.add(Group.objects.create(name="few")))
    with pytest.raises(Invalid, match="someone else must answer"):
        await live.do(answer, thread, owner, question, "Red")


@pytest.mark.parametrize(
    ("choice", "sent", "asks_again"), [("once", ["a"], True), ("always", ["a"], False), ("reject", [], True)]
)
async def test_an_approval_decides_this_call_or_all_in_the_thread(
    live, owner, mail, choice, sent, asks_again
):
    await live.do(configure, tools={"send_mail": "confirm"})
    thread, tab, question = await waiting(live, owner, call_to("send_mail", to="a"))
    assert mail.sent == []
    with pytest.raises(Invalid):
        await live.do(answer, thread, owner, question, "maybe")
    await live.do(answer, thread, owner, question, choice)
    resumed = await live.model.next_call()
    assert mail.sent == sent

    resumed.finish(calls=[call_to("send_mail", to="b")])
    if asks_again:
        await tab.until(
            lambda: (tab.viewers[thread].fields["question"] or {}).get("id") not in (None, question)
        )
        assert mail.sent == sent
    else:
        assert results_in(await live.model.next_call()) == ["Sent to b."]


async def test_deny_wins_over_an_approval(live, owner, mail):
    await live.do(configure, tools={"send_mail": "confirm"})
    thread, _, question = await waiting(live, owner, call_to("send_mail", to="a"))
    await live.do(configure, tools={"send_mail": "deny"})
    await live.do(answer, thread, owner, question, "always")
    resumed = await live.model.next_call()
    assert mail.sent == []
    assert "send_mail" not in offered(resumed)


async def test_stopping_a_waiting_turn_leaves_a_valid_history(live, owner):
    thread, _, question = await waiting(live, owner, call_to("ask_user", question="Which?"))
    await live.do(cancel, thread, owner)
    with pytest.raises(Conflict):
        await live.do(answer, thread, owner, question, "Late")
    await live.do(prompt, thread, owner, "Next")
    _, stopped, _ = (await live.model.next_call()).request.conversation
    assert [result["is_error"] for result in stopped.results] == [True]


async def test_a_tool_that_may_have_run_is_not_run_again_unasked(live, owner, mail):
    def crash():
        with changing(thread) as change:
            turns.interrupt_turn(change)

    mail.delivered.clear()
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    (await live.answering(tab, thread)).finish(calls=[call_to("send_mail", to="a")])
    await eventually(lambda: mail.sent)
    await live.do(crash)

    continued = await live.model.next_call()
    assert "may or may not have run" in results_in(continued)[0]
    continued.finish(calls=[call_to("send_mail", to="a")])
    await tab.until(lambda: tab.viewers[thread].fields["question"])
    assert mail.sent == ["a"]
