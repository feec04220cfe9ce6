import pytest

import threads.runtime
from sessions_core.leases import Closed
from sessions_core.model import ModelError
from sessions_core.session import Session
from tests.threads.runtime.agent import call_to, configure, offered, results_in
from threads.actions.prompts import cancel
from threads.actions.subagents import MAX_PER_ANSWER
from threads.actions.threads import delete_thread
from threads.models import Member, Thread


async def spawning(live, owner, *tasks):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    (await live.answering(tab, thread)).finish(calls=[call_to("spawn_agent", task=task) for task in tasks])
    calls = [await live.model.next_call() for _ in tasks[:MAX_PER_ANSWER]]
    return thread, {call.request.conversation[0].text: call for call in calls}


async def test_subagents_run_side_by_side_unlisted_and_their_answers_are_the_results(live, owner):
    thread, children = await spawning(live, owner, "A", "B")
    assert [len(call.request.conversation) for call in children.values()] == [1, 1]
    children["B"].fail(ModelError("down", "The model is down."))
    children["A"].answer("Done A")
    done, failed = results_in(await live.model.next_call())
    assert (done, "The model is down." in failed) == ("Done A", True)
    listed = await live.do(lambda: [str(m.thread_id) for m in Member.objects.listed_for(owner.pk)])
    assert listed == [thread]


@pytest.mark.parametrize("end", [cancel, delete_thread])
async def test_stop_and_delete_reach_grandchildren(live, owner, end):
    thread, children = await spawning(live, owner, "A")
    children["A"].finish(calls=[call_to("spawn_agent", task="Deeper")])
    grandchild = await live.model.next_call()
    assert "spawn_agent" not in offered(grandchild)
    await live.do(end, thread, owner)
    await grandchild.closed()
    await live.refs_become({thread: 1} if end is cancel else {})


async def test_fan_out_is_limited(live, owner):
    _, children = await spawning(live, owner, *map(str, range(MAX_PER_ANSWER + 1)))
    for call in children.values():
        call.answer("Done")
    assert sorted(results_in(await live.model.next_call()))[-1].startswith("One answer may start at most")


async def test_a_subagent_gets_no_tool_that_waits_for_a_person(live, owner, mail, settings):
    settings.AGENTSITE_CODE = settings.AGENTSITE_WEB = False
    await live.do(configure, tools={"send_mail": "confirm"})
    _, children = await spawning(live, owner, "A")
    assert offered(children["A"]) == {"update_plan", "spawn_agent", "search_threads", "read_thread"}


async def test_an_agent_is_told_when_its_subagent_was_cut_off(live, owner):
    _, children = await spawning(live, owner, "A")
    children["A"].send("Half of")
    children["A"].finish("max_tokens")
    [result] = results_in(await live.model.next_call())
    assert result == "Half of\n\n[The answer was cut off at the token limit.]"


async def test_a_subagent_that_starts_as_the_server_stops_is_handed_over(live, owner, monkeypatch):
    parenting = Session.parenting

    def refused(session, child):
        monkeypatch.setattr(Session, "parenting", parenting)
        raise Closed

    monkeypatch.setattr(Session, "parenting", refused)
    _, children = await spawning(live, owner, "A")
    children["A"].answer("Done A")
    assert results_in(await live.model.next_call())[-1] == "Done A"


async def test_a_subagent_goes_on_after_a_restart_and_its_answer_reaches_its_parent(live, owner):
    thread, children = await spawning(live, owner, "A")
    children["A"].send("Half, ")
    await children["A"].delivered()
    await live.tabs.pop().leave()
    await threads.runtime.stop(0)
    await live.start()
    await live.runtime.tick.mend_turns()
    child = await live.model.next_call()
    assert child.request.conversation[0].text == "A"
    child.answer("and whole.")
    assert results_in(await live.model.next_call()) == ["Half, and whole."]
    assert await live.do(Thread.objects.filter(parent=thread).count) == 1
