import pytest

from sessions_core.tools import functions, tool
from sessions_core.tools.tool import Suspend, Visit
from tests.support.stored import share
from tests.threads.runtime.agent import call_to, results_in
from threads.actions import holds, questions
from threads.log.change import changing
from threads.models import Turn
from threads.refusals import Conflict, Forbidden, Invalid


@pytest.fixture
def visited(monkeypatch):
    monkeypatch.setattr(functions, "_tools", {})
    visited = []

    @tool
    async def elsewhere() -> str:
        raise Suspend

    @tool
    async def tracker() -> str:
        if not visited:
            raise Visit("Sign in.", "/sign-in/")
        return "Found."

    return visited


def resume(thread, results=None):
    with changing(thread) as change:
        holds.resume(change, results)


async def waiting(live, owner, *calls):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    (await live.answering(tab, thread)).finish(calls=calls)
    await tab.until(lambda: tab.viewers[thread].fields["status"] == "waiting")
    return thread, tab.viewers[thread].fields["question"]


async def test_the_calls_of_a_step_wait_together_for_their_results(live, owner, visited):
    calls = [call_to("elsewhere"), call_to("elsewhere")]
    ids = [call["id"] for call in calls]
    thread, question = await waiting(live, owner, *calls)
    assert (question, await live.do(lambda: Turn.objects.get().held_calls)) == (None, ids)
    with pytest.raises(Invalid):
        await live.do(resume, thread, {"other": "x"})
    await live.do(resume, thread, dict(zip(ids, "ab", strict=True)))
    assert results_in(await live.model.next_call()) == ["a", "b"]
    with pytest.raises(Conflict):
        await live.do(resume, thread)


async def test_a_call_runs_again_after_the_visit(live, owner, visited):
    thread, question = await waiting(live, owner, call_to("tracker"))
    assert (question["kind"], question["url"], question["person"]) == (
        "question",
        "/sign-in/",
        owner.username,
    )
    visited.append(owner)
    await live.do(resume, thread)
    assert results_in(await live.model.next_call()) == ["Found."]


async def test_only_the_turns_person_can_decline_a_visit(live, owner, ann, visited):
    thread, question = await waiting(live, owner, call_to("tracker"))
    await live.do(share, thread, owner, ann)
    with pytest.raises(Forbidden):
        await live.do(questions.answer, thread, ann, question["id"], "Not now")
    await live.do(questions.answer, thread, owner, question["id"], "Not now")
    [result] = results_in(await live.model.next_call())
    assert result.startswith("This call did not run")
