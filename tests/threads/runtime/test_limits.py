import pytest

from sessions_core.model import Usage
from tests.support.live import unannounced
from tests.threads.runtime.agent import call_to, results_in
from threads.actions.prompts import cancel
from threads.models import Message
from threads.usage.models import Quota, UsageRecord


@pytest.fixture(autouse=True)
def one_at_once(settings):
    settings.AGENTSITE_USER_LIMITS, settings.AGENTSITE_TURNS_AT_ONCE = True, 1


async def running(live, user):
    thread = await live.thread(user)
    tab = await live.tab(user, thread)
    return thread, tab, await live.answering(tab, thread)


async def waiting(live, tab, user, text):
    viewer = await tab.open(thread := await live.thread(user))
    assert (await tab.ask("prompt", thread, text=text))["type"] == "ack"
    await tab.until(lambda: "at once is 1" in (viewer.fields["notice"] or ""))
    return thread


async def test_turns_past_the_limit_wait_in_order_and_others_pass_them(live, owner, ann):
    _, tab, call = await running(live, owner)
    second = await waiting(live, tab, owner, "Second")
    await waiting(live, tab, owner, "Third")
    await running(live, ann)
    assert len(live.model.calls) == 2
    call.finish()
    call = await live.model.next_call()
    await tab.until(lambda: not tab.viewers[second].fields["notice"])
    assert (call.request.conversation[0].text, len(live.model.calls)) == ("Second", 3)
    call.finish(calls=[call_to("ask_user", question="Which?")])
    assert (await live.model.next_call()).request.conversation[0].text == "Third"


async def test_the_tick_starts_a_waiting_turn_whose_hint_was_lost(live, owner):
    first, tab, _ = await running(live, owner)
    second = await waiting(live, tab, owner, "Second")
    await live.refs_become({first: 2, second: 1})
    with unannounced():
        await live.do(cancel, first, owner)
    await live.runtime.tick.mend_turns()
    assert (await live.model.next_call()).request.conversation[0].text == "Second"


async def test_subagents_run_in_their_parents_slot_and_count_for_its_user(live, owner):
    _, _, call = await running(live, owner)
    call.finish(calls=[call_to("spawn_agent", task="A")])
    child = await live.model.next_call()
    child.send("Done")
    child.finish(usage=Usage(5, 2))
    assert results_in(await live.model.next_call()) == ["Done"]
    record = await live.do(UsageRecord.objects.get)
    assert (record.user_id, record.kind, record.input_tokens) == (owner.pk, "subagent", 5)


async def test_queued_and_waiting_prompts_meet_the_quota_when_they_would_start(live, owner):
    await live.do(Quota.objects.create, user=owner, daily_tokens=100)
    first, tab, call = await running(live, owner)
    await tab.ask("prompt", first, text="Queued")
    second = await waiting(live, tab, owner, "Waiting")
    call.finish(usage=Usage(90, 10))
    await tab.sees_idle(second)
    await tab.sees_idle(first)
    errors = await live.do(lambda: [m.error["code"] for m in Message.objects.filter(status="failed")])
    assert (errors, len(live.model.calls)) == (["quota_exceeded"] * 2, 1)
    refusal = await tab.ask("prompt", first, text="More")
    assert (refusal["type"], refusal["code"], refusal["retry_after"] > 0) == ("error", "quota_exceeded", True)
