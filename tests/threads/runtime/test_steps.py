import asyncio

import pytest

from sessions_core.tools import Call, tool
from tests.support.live import eventually
from tests.support.stored import share
from tests.threads.runtime.agent import call_to, configure, results_in
from threads.actions.prompts import IfBusy, cancel, prompt
from threads.models import Agent, Thread
from threads.projects.models import Project
from threads.refusals import Forbidden

PLAN = [{"content": "Read", "status": "in_progress"}]


@pytest.fixture
async def started(live, owner):
    thread = await live.thread(owner)
    return thread, await live.tab(owner, thread)


async def test_calls_run_side_by_side_and_stop_drops_their_late_results(live, owner, started, mail):
    thread, tab = started
    mail.delivered.clear()
    (await live.answering(tab, thread)).finish(calls=[call_to("send_mail", to=to) for to in "ab"])
    await eventually(lambda: mail.sent == ["a", "b"])
    await live.do(cancel, thread, owner)
    mail.delivered.set()
    await live.refs_become({thread: 1})
    parts = (await live.look(thread, owner)).messages[-1]["parts"]
    assert [part.get("cut_off") for part in parts if part["type"] == "tool_result"] == [True, True]


async def test_every_fault_of_a_call_goes_back_to_the_model(live, started, mail):
    @tool(seconds=0.01)
    async def hangs() -> str:
        await asyncio.Event().wait()

    @tool
    def breaks() -> str:
        raise KeyError("a secret")

    @tool
    def floods(call: Call) -> str:
        return call.username + "\0" * 1_000_000

    thread, tab = started
    calls = [call_to(name) for name in ("hangs", "breaks", "floods", "send_mail", "nothing")]
    (await live.answering(tab, thread)).finish(calls=[*calls, {**call_to("floods"), "arguments": "{"}])
    hung, broken, flood, wrong, unknown, torn = results_in(await live.model.next_call())
    assert "within 0.01 seconds" in hung
    assert ("KeyError" in broken, "secret" in broken) == (True, False)
    assert flood.startswith("owner\ufffd")
    assert len(flood) < 51_000
    assert "to: Field required" in wrong
    assert "No tool named nothing" in unknown
    assert "no JSON" in torn


async def test_the_step_limit_ends_a_turn_and_a_plan_stays_in_its_thread(live, owner, started):
    thread, tab = started
    other = await live.thread(owner)
    await live.do(configure, max_steps=2)
    repeated = call_to("update_plan", entries=PLAN)
    (await live.answering(tab, thread)).finish(calls=[repeated])
    (await live.model.next_call()).finish(calls=[repeated])
    await tab.sees_idle(thread)
    viewer = tab.viewers[thread]
    assert viewer.of_type("turn.finished")[0]["reason"] == "max_steps"
    assert len({part["id"] for part in viewer.messages[-1]["parts"][1:]}) == 2
    assert (viewer.fields["plan"], (await live.look(other, owner)).fields["plan"]) == (PLAN, [])


async def test_a_steering_prompt_joins_at_the_next_step_ahead_of_the_queue(live, owner, started):
    thread, tab = started
    call = await live.answering(tab, thread)
    await live.do(prompt, thread, owner, "Later")
    await live.do(prompt, thread, owner, "Turn left", if_busy=IfBusy.STEER)
    call.finish(calls=[call_to("update_plan", entries=PLAN)])
    steered = await live.model.next_call()
    assert steered.request.conversation[-1].text == "Turn left"
    steered.send("Turning")
    await tab.sees(thread, "Turning", "streaming")
    viewer = tab.viewers[thread]
    assert [text for text, _ in viewer.said] == ["Hi", "So far", "Turn left", "Turning", "Later"]
    assert len({message["turn"] for message in viewer.messages[:4]}) == 1
    viewer.assert_equals(await live.look(thread, owner))


async def test_a_turn_takes_its_agents_settings_and_its_projects_instructions(live, started):
    def arrange():
        Agent.objects.create(name="poet", title="Poet", instructions="Rhyme.", temperature=1.5)
        project = Project.objects.create(name="Odes", instructions="Be brief.")
        Thread.objects.filter(id=thread).update(agent="poet", project=project)

    thread, tab = started
    await live.do(arrange)
    request = (await live.answering(tab, thread)).request
    assert request.system.startswith("Rhyme.\n\nBe brief.\n\nToday is ")
    assert request.temperature == 1.5


async def test_a_mention_brings_in_a_summary_only_if_everyone_here_may_read_it(live, owner, ann, started):
    source, tab = started
    (await live.answering(tab, source)).finish()
    await tab.sees_idle(source)
    thread = await live.thread(owner)
    await live.do(prompt, thread, owner, "Go on", mentions=[source])
    (await live.model.next_call(background=True)).answer("They greeted.")
    assert "They greeted." in (await live.model.next_call()).request.conversation[0].text
    assert (await live.look(thread, owner)).messages[0]["mentions"][0]["summary"] == "They greeted."

    await live.do(share, thread, owner, ann)
    with pytest.raises(Forbidden):
        await live.do(prompt, thread, owner, "Again", mentions=[source])
