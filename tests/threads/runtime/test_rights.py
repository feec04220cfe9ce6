"""Every path to a model runs as one person, who must have the right to it."""

import asyncio

import pytest
from django.contrib.auth import get_user_model
from django.contrib.auth.models import Group

from sessions_core.model import ModelError, Usage
from sessions_core.tools import Call, functions, tool
from tests.support.stored import new_thread, share
from tests.threads.runtime.agent import call_to, results_in
from tests.threads.runtime.test_compaction import long_thread
from threads.actions import questions
from threads.actions.branches import regenerate, retry
from threads.actions.members import remove_member
from threads.actions.prompt_edits import edit_queued
from threads.actions.prompts import IfBusy, prompt
from threads.actions.threads import set_agent
from threads.models import Agent, Turn
from threads.refusals import Invalid
from threads.usage.models import UsageRecord


@pytest.fixture
def shared(owner, ann):
    thread = new_thread(owner, "Titled")
    share(thread, owner, ann)
    return thread


@pytest.fixture
def dear(owner):
    """An agent for the owner alone."""
    group = Group.objects.create(name="few")
    group.user_set.add(owner)
    Agent.objects.create(name="dear", title="Dear", instructions="Dear.").groups.add(group)


@pytest.fixture
def guarded(shared, owner, dear):
    set_agent(shared, owner, "dear")
    return shared


@pytest.fixture
def who(monkeypatch):
    monkeypatch.setattr(functions, "_tools", {})

    @tool
    async def who(call: Call) -> str:
        return call.username


def step():
    return [call_to("update_plan", entries=[])]


def used():
    records = UsageRecord.objects.exclude(kind="turn").order_by("id")
    return list(records.values_list("kind", "user__username", "input_tokens"))


async def test_a_steer_is_answered_by_the_agent_that_its_author_may_use(guarded, live, owner, ann):
    first = await live.answering(await live.tab(owner, guarded), guarded)
    await live.do(set_agent, guarded, ann, "default")
    await live.do(prompt, guarded, ann, "Turn left", if_busy=IfBusy.STEER)
    first.finish(calls=step())
    request = (await live.model.next_call()).request
    assert ("Dear." in request.system, request.conversation[-1].text) == (False, "ann: Turn left")


async def test_after_anothers_steer_tools_and_usage_are_theirs(shared, who, live, owner, ann):
    first = await live.answering(await live.tab(owner, shared), shared)
    await live.do(prompt, shared, owner, "Later")
    await live.do(prompt, shared, ann, "Turn left", if_busy=IfBusy.STEER)
    first.finish(calls=step(), usage=Usage(70, 7))
    (await live.model.next_call()).finish(calls=[call_to("who")])
    assert results_in(await live.model.next_call()) == ["ann"]
    record = await live.do(UsageRecord.objects.get)
    assert (record.user_id, record.input_tokens) == (owner.pk, 70)


async def test_a_queued_prompt_that_an_owner_rewrote_runs_as_the_owner(shared, who, live, owner, ann):
    first = await live.answering(await live.tab(owner, shared), shared)
    queued = await live.do(prompt, shared, ann, "Mine")
    await live.do(edit_queued, shared, owner, queued.message.id, "Not hers")
    first.finish()
    (await live.model.next_call()).finish(calls=[call_to("who")])
    assert results_in(await live.model.next_call()) == ["owner"]


async def test_neither_a_summary_nor_a_reply_to_a_question_reaches_a_closed_agent(guarded, live, owner, ann):
    tab = await live.tab(owner, guarded)
    (await live.answering(tab, guarded)).finish(calls=[call_to("ask_user", question="Which?")])
    viewer = tab.viewers[guarded]
    await tab.until(lambda: viewer.fields["question"])
    with pytest.raises(Invalid, match="dear"):
        await live.runtime.summarize(guarded, ann.pk)
    with pytest.raises(Invalid, match="someone else must answer"):
        await live.do(questions.answer, guarded, ann, viewer.fields["question"]["id"], "This one")
    assert len(live.model.calls) == 1


async def test_a_mention_does_not_reach_a_closed_agent(guarded, live, owner, ann):
    (await live.answering(await live.tab(owner, guarded), guarded)).finish()
    hers = await live.thread(ann)
    await live.do(prompt, hers, ann, "See this", mentions=[guarded])
    assert "(not available)" in (await live.model.next_call()).request.conversation[0].text
    assert not any(call.request.background for call in live.model.calls)


@pytest.mark.parametrize("if_busy", [IfBusy.QUEUE, IfBusy.STEER])
@pytest.mark.parametrize("how", ["removed", "deactivated"])
async def test_a_queued_prompt_fails_once_its_author_has_no_access(shared, live, owner, ann, how, if_busy):
    tab = await live.tab(owner, shared)
    first = await live.answering(tab, shared)
    await live.do(prompt, shared, ann, "Mine", if_busy=if_busy)
    if how == "removed":
        await live.do(remove_member, shared, owner, "ann")
    else:
        await live.do(get_user_model().objects.filter(pk=ann.pk).update, is_active=False)
    first.finish(calls=step())
    (await live.model.next_call()).answer("Done")
    await tab.sees(shared, "", "failed")
    assert tab.viewers[shared].messages[-1]["error"]["code"] == "forbidden"
    assert "Mine" not in repr([call.request for call in live.model.calls])


@pytest.mark.parametrize(("picked", "expected"), [(None, "dear"), ("other", "other")])
async def test_a_retry_keeps_the_agent_unless_another_was_picked_since(
    shared, dear, live, owner, picked, expected
):
    tab = await live.tab(owner, shared)
    (await live.answering(tab, shared)).finish()
    await live.do(regenerate, shared, owner, tab.viewers[shared].messages[-1]["id"], "dear")
    while "Dear." not in (call := await live.model.next_call()).request.system:
        pass
    call.fail(ModelError("down", "Down."))
    await tab.sees(shared, "", "failed")
    if picked:
        await live.do(Agent.objects.create, name=picked, title="Other")
        await live.do(set_agent, shared, owner, picked)
    assert (await live.do(retry, shared, owner)).agent == expected


async def test_a_title_counts_for_the_person_who_prompted(thread, live, owner):
    tab = await live.tab(owner, thread)
    (await live.answering(tab, thread)).finish()
    title = await live.model.next_call(background=True)
    title.send("Greeting")
    title.finish(usage=Usage(30, 2))
    await tab.until(lambda: tab.viewers[thread].fields["title"])
    assert await live.do(used) == [("title", "owner", 30)]


async def test_compaction_and_summaries_count_and_a_stored_summary_is_free(live, owner):
    live.model.context_tokens = 10_000
    thread, tab = await long_thread(live, owner, used=7_000)
    compaction = await live.model.next_call(background=True)
    compaction.send("In short")
    compaction.finish(usage=Usage(3_000, 2))
    await tab.until(lambda: tab.viewers[thread].fields["compaction"])
    task = asyncio.create_task(live.runtime.summarize(thread, owner.pk))
    (await live.model.next_call(background=True)).answer("All of it")
    assert await task == await live.runtime.summarize(thread, owner.pk)
    [first, (kind, _user, estimate)] = await live.do(used)
    assert (first, kind, estimate > 2_000) == (("compaction", "owner", 3_000), "summary", True)
    assert await live.do(lambda: set(Turn.objects.values_list("agent", flat=True))) == {"default"}
