import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from sessions_core.tools import ToolError
from tests.support.stored import share
from tests.threads.runtime.agent import call_to, results_in
from threads.actions import prompts, sleeping, zones
from threads.actions.forks import fork_thread
from threads.actions.retention import expire_threads
from threads.actions.threads import delete_thread
from threads.inbox.models import InboxItem
from threads.models import Member, Thread, Turn
from threads.refusals import Busy
from threads.signals import users_deactivated
from threads.testing import Conversation, calls
from threads.tools import waiting
from threads.usage.models import Quota
from threads.webhooks.actions import create_webhook
from threads.webhooks.models import Delivery

ADMIN = "/admin/threads/sleepingthread/"
OSLO = ZoneInfo("Europe/Oslo")


def asleep(user, *then):
    conversation = Conversation(None, user)
    conversation.prompt("Later", calls("wait", seconds=3600), *then)
    assert conversation.thread.wakes_at
    return conversation


def let_time_pass():
    Thread.objects.exclude(wakes_at=None).update(wakes_at=timezone.now())


async def falling_asleep(live, owner):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    return thread, tab, await live.answering(tab, thread)


async def test_a_sleep_holds_nothing_and_ends_once_when_its_time_has_come(live, owner):
    thread, tab, step = await falling_asleep(live, owner)
    step.finish(calls=[call_to("wait", seconds=60), call_to("wait", seconds=3600)])
    shown = tab.viewers[thread].fields
    await tab.until(lambda: shown["wakes_at"])
    assert (shown["status"], shown["question"]) == ("waiting", None)
    assert datetime.fromisoformat(shown["wakes_at"]) > timezone.now() + timedelta(minutes=30)
    tab.viewers[thread].assert_equals(await live.look(thread, owner))
    await live.refs_become({thread: 1})
    assert not await live.do(sleeping.wake_due)

    await live.do(let_time_pass)
    assert [await live.do(sleeping.wake_due) for _ in range(2)] == [True, False]
    woken = await live.model.next_call()
    assert ["the time has come" in result for result in results_in(woken)] == [True, True]
    woken.answer("Awake")
    await tab.sees_idle(thread)
    tab.viewers[thread].assert_equals(await live.look(thread, owner))


@pytest.mark.parametrize("queued", [True, False])
async def test_a_prompt_never_waits_for_a_sleep_and_runs_as_its_author(live, owner, ann, queued):
    thread, tab, step = await falling_asleep(live, owner)
    await live.do(share, thread, owner, ann)
    if queued:
        await live.do(prompts.prompt, thread, ann, "Meanwhile")
    step.finish(calls=[call_to("wait", seconds=3600)])
    if not queued:
        await tab.until(lambda: tab.viewers[thread].fields["wakes_at"])
        with pytest.raises(Busy):
            await live.do(prompts.prompt, thread, ann, "No", if_busy=prompts.IfBusy.REJECT)
        await live.do(prompts.prompt, thread, ann, "Meanwhile")

    step = await live.model.next_call()
    [result] = step.request.conversation[-2].results
    until = result["content"].split('"')[1]
    step.finish(calls=[call_to("wait", until=until)])
    await tab.until(
        lambda: len(tab.viewers[thread].messages) == 4 and tab.viewers[thread].messages[3]["parts"]
    )
    await tab.until(lambda: tab.viewers[thread].fields["wakes_at"])
    assert datetime.fromisoformat(tab.viewers[thread].fields["wakes_at"]) == datetime.fromisoformat(until)
    turns = await live.do(lambda: list(Turn.objects.order_by("number").values_list("user", "reason")))
    assert turns == [(owner.pk, "end_turn"), (ann.pk, "")]
    tab.viewers[thread].assert_equals(await live.look(thread, owner))


def test_an_editor_wakes_it_and_the_model_learns_the_time_in_the_persons_zone(team):
    zones.remember(team.owner.user.pk, "Europe/Oslo")
    conversation = Conversation(None, team.owner.user)
    conversation.thread = team.thread
    conversation.prompt("Later", calls("wait", until="09:00"), "Awake.")
    assert team.thread.wakes_at.astimezone(OSLO).hour == 9
    assert team.viewer.send("POST", team.path + "wake/").status_code == 403
    assert [team.editor.send("POST", team.path + "wake/").status_code for _ in range(2)] == [200, 409]
    assert "in Europe/Oslo. A person woke you early" in conversation.run().results[0].content


def test_falling_asleep_tells_nobody_but_finishing_does(owner):
    create_webhook(owner, "https://hooks.example/in", ["turn.finished", "question.opened"])
    conversation = asleep(owner, "Awake.")
    assert not InboxItem.objects.exists()
    assert not Delivery.objects.exists()
    conversation.wake()
    assert InboxItem.objects.get().kind == "finished"
    assert json.loads(Delivery.objects.get().body)["type"] == "turn.finished"


@pytest.mark.parametrize(
    ("loss", "reason"),
    [
        (lambda user: Quota.objects.create(user=user, daily_tokens=0), "quota"),
        (lambda user: Member.objects.update(role="viewer"), "no longer write"),
    ],
)
def test_access_and_quota_are_checked_on_waking(owner, loss, reason):
    conversation = asleep(owner, "Awake.")
    loss(owner)
    let_time_pass()
    sleeping.wake_due()
    with pytest.raises(AssertionError, match=reason):
        conversation.run()


@pytest.mark.database
@pytest.mark.parametrize(
    "end",
    [
        prompts.cancel,
        delete_thread,
        lambda thread, user: users_deactivated.send(type(user), user_ids=[user.pk]),
    ],
)
def test_a_stopped_sleep_never_wakes(owner, end):
    end(asleep(owner).thread.id, owner)
    assert Thread.objects.get().wakes_at is None
    assert Turn.objects.values_list("reason", "held_calls").get() == ("cancelled", None)


def test_retention_spares_it_and_a_fork_does_not_sleep(owner, settings):
    settings.AGENTSITE_RETENTION_DAYS = 1
    conversation = asleep(owner, "Awake.")
    Thread.objects.update(active_at=timezone.now() - timedelta(days=2))
    assert not expire_threads()
    fork = fork_thread(conversation.thread.id, owner).thread
    assert (fork.status, fork.wakes_at) == ("idle", None)
    conversation.wake()
    assert not expire_threads()


def test_sleeping_has_its_limits(owner, monkeypatch):
    monkeypatch.setattr(waiting, "MOST_IN_AN_ANSWER", 1)
    monkeypatch.setattr(waiting, "MOST_OF_A_PERSON", 1)
    first = asleep(owner, calls("wait", seconds=1), "Enough.")
    second = Conversation(None, owner).prompt("Too", calls("wait", seconds=1), "Sorry.")
    assert "1 sleeping threads" in second.results[0].content
    assert "may sleep 1 times" in first.wake().results[1].content
    assert not waiting.tools_in(Thread(comparison={"models": [], "answers": []}))


def test_wrong_arguments_are_told_to_the_model(owner):
    wrong = [{}, {"seconds": 0}, {"seconds": 1e12}, {"seconds": 5, "until": "09:00"}, {"until": "soon"}]
    reply = Conversation(None, owner).prompt("Go", *(calls("wait", **each) for each in wrong), "Sorry.")
    assert [result.is_error for result in reply.results] == [True] * len(wrong)


def test_a_time_is_read_in_the_persons_zone_across_daylight_saving():
    now = datetime(2031, 3, 29, 12, tzinfo=UTC)
    for text in ("09:00", "2031-03-30T09:00", "2031-03-30T07:00Z"):
        assert waiting.moment_of(text, now, OSLO) == datetime(2031, 3, 30, 7, tzinfo=UTC)
    for text in ("2031-03-29T09:00", "2031-06-01T09:00", "0001-01-01T00:00", "25:00", "10"):
        with pytest.raises(ToolError):
            waiting.moment_of(text, now, OSLO)


def test_the_tick_finds_what_is_due_by_its_index(db):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL scans an empty table.")
    with CaptureQueriesContext(connection) as queries:
        sleeping.wake_due()
    [query] = queries
    plan = connection.cursor().execute(f"EXPLAIN QUERY PLAN {query['sql']}").fetchall()
    assert "thread_sleeping" in str(plan)


@pytest.mark.database
def test_the_admin_lists_wakes_and_stops_sleeping_turns(owner, admin_client):
    woken, stopped = asleep(owner).thread, asleep(owner).thread
    rows = admin_client.get(ADMIN, {"q": owner.username}).context["cl"].result_list
    assert [row.runs_as for row in rows] == [owner.username] * 2
    for action, thread in [("wake", woken), ("stop", stopped)]:
        admin_client.post(ADMIN, {"action": action, "_selected_action": [thread.id]})
    assert dict(Thread.objects.values_list("id", "status")) == {woken.id: "busy", stopped.id: "idle"}
