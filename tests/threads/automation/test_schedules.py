from datetime import timedelta

import pytest
from django.utils import timezone

from agentsite.accounts.models import User
from sessions_core.ports import Hold, Pause
from tests.support.stored import Running, answering
from tests.threads.automation.steps import DAILY, FAILURE, fall_due, finish, make, runs, statuses, tick
from tests.threads.inbox.steps import items, kinds, let_time_pass
from threads.actions.members import remove_member
from threads.actions.prompts import prompt
from threads.actions.questions import pause_turn
from threads.actions.queue import streaming_answer
from threads.actions.sleeping import BY_A_PROMPT
from threads.actions.threads import delete_thread
from threads.actions.turns import claimed, interrupt_turn
from threads.automation import runs as starting
from threads.automation.models import Run, Schedule
from threads.log.change import changing
from threads.models import Agent, Message, Thread, Turn, TurnRate
from threads.signals import users_deactivated


def test_an_outages_misses_run_once_and_the_result_reaches_the_inbox_once(team):
    made = make(team.owner, "schedules", **DAILY, name="Morning")
    fall_due(timedelta(days=5))
    turn = Turn.objects.get()
    assert (turn.user, turn.thread.title[:10]) == (team.owner.user, "Morning · ")
    assert team.owner.send("GET", made["path"]).json()["upcoming"] == made["upcoming"]
    finish()
    tick()
    let_time_pass()
    assert (statuses(team.owner, made), kinds(team.owner)) == (["finished"], ["finished"])


def test_a_run_that_still_goes_is_not_started_again_even_after_a_take_over(team):
    made = make(team.owner, "schedules", **DAILY, thread=str(team.thread.id))
    fall_due()
    Running(team.thread.id)
    with changing(team.thread.id) as change:
        interrupt_turn(change)
    fall_due()
    assert team.owner.send("POST", f"{made['path']}runs/").json()["code"] == "busy"
    finish()
    fall_due()
    assert statuses(team.owner, made) == ["running", "skipped", "finished"]


def test_a_schedule_for_one_time_waits_for_its_own_earlier_run(team):
    at = (timezone.now() + timedelta(days=1)).isoformat()
    made = make(team.owner, "schedules", text="Report", at=at, thread=str(team.thread.id))
    team.owner.send("POST", f"{made['path']}runs/")
    fall_due()
    assert statuses(team.owner, made) == ["running"]
    finish()
    Schedule.objects.update(held_until=timezone.now())
    tick()
    assert statuses(team.owner, made) == ["running", "finished"]


def fall_asleep(thread, until):
    with claimed(Running(thread.id).claim) as change:
        answer = streaming_answer(change)
        answer.parts.append({"type": "tool_call", "id": "nap", "name": "wait", "arguments": "{}"})
        change.save(answer)
        pause_turn(change, Pause(Hold(["nap"], until)))


@pytest.mark.parametrize(("later", "second"), [(0, "running"), (60, "skipped")])
def test_a_run_that_only_sleeps_on_for_an_earlier_turn_holds_up_no_later_run(team, later, second):
    friday = timezone.now() + timedelta(days=3)
    prompt(team.thread.id, team.editor.user, "Remind me on Friday")
    fall_asleep(team.thread, friday)
    made = make(team.owner, "schedules", **DAILY, thread=str(team.thread.id))
    fall_due()
    fall_asleep(team.thread, friday.replace(microsecond=0) + timedelta(seconds=later))
    fall_due()
    assert statuses(team.owner, made)[0] == second


def test_a_tools_words_about_a_sleep_do_not_free_a_sleeping_run(team):
    friday = timezone.now().replace(microsecond=0) + timedelta(days=3)
    words = BY_A_PROMPT.format(now="Tuesday", due="Friday", until=friday.isoformat())
    answer = Message.objects.get(id=team.ask("Read this page", "Reading").id)
    answer.parts.append({"type": "tool_result", "id": "1", "name": "read_page", "content": words})
    answer.save()
    made = make(team.owner, "schedules", **DAILY, thread=str(team.thread.id))
    fall_due()
    fall_asleep(team.thread, friday)
    fall_due()
    assert statuses(team.owner, made) == ["skipped", "running"]


@pytest.mark.database
def test_a_run_that_was_queued_in_a_deleted_thread_is_over_and_the_owner_hears_of_the_next(team):
    made = make(team.owner, "schedules", **DAILY, thread=str(team.thread.id))
    answering(team.thread.id, team.editor.user)
    fall_due()
    delete_thread(team.thread.id, team.owner.user)
    fall_due()
    assert statuses(team.owner, made) == ["failed", "cancelled"]
    assert "could not run" in items(team.owner)[0]["headline"]


def test_a_schedule_for_one_time_runs_with_its_agent_in_its_project_and_is_done(team):
    Agent.objects.create(name="scout")
    project = team.owner.send("POST", "projects/", {"name": "Ops"}).json()["id"]
    made = make(
        team.owner, "schedules", text="Go", at=timezone.now().isoformat(), agent="scout", project=project
    )
    tick()
    turn = Turn.objects.get()
    assert (turn.agent, str(turn.thread.project_id)) == ("scout", project)
    assert team.owner.send("PATCH", made["path"], {"name": "Done"}).json()["next_at"] is None


def test_schedules_work_in_a_project_without_time_zone_support(team, settings):
    soon = timezone.now().isoformat()
    settings.USE_TZ = False
    daily, once = make(team.owner, "schedules", **DAILY), make(team.owner, "schedules", text="Go", at=soon)
    fall_due()
    assert (statuses(team.owner, daily), statuses(team.owner, once)) == (["running"], ["running"])
    assert team.owner.send("GET", daily["path"]).json()["upcoming"] == daily["upcoming"]


def test_a_paused_schedule_runs_only_by_hand_and_resumes_without_catching_up(team):
    made = make(team.owner, "schedules", **DAILY)
    assert team.owner.send("PATCH", made["path"], {"paused": True}).json()["upcoming"] == []
    fall_due()
    assert team.owner.send("POST", f"{made['path']}runs/").status_code == 201
    assert team.owner.send("PATCH", made["path"], {"paused": False}).json()["next_at"] == made["next_at"]
    tick()
    assert [run["due_at"] for run in runs(team.owner, made)] == [None]


def test_three_failures_in_a_row_pause_it(team):
    made = make(team.owner, "schedules", **DAILY, thread=str(team.thread.id))
    for outcome in (FAILURE, None, FAILURE, FAILURE, FAILURE):
        fall_due()
        finish(outcome)
    fall_due()
    assert statuses(team.owner, made) == ["failed", "failed", "failed", "finished", "failed"]
    [notice] = items(team.owner)
    assert notice["headline"].endswith("“Report” is paused. It failed 3 times in a row. The model is down.")
    assert team.owner.send("PATCH", made["path"], {"paused": False}).json()["failures"] == 0
    assert items(team.owner) == []


def test_a_run_needs_its_owners_access_of_that_day(team):
    made = make(team.editor, "schedules", **DAILY, thread=str(team.thread.id))
    remove_member(team.thread.id, team.owner.user, "editor")
    fall_due()
    assert (statuses(team.editor, made), Turn.objects.count()) == (["failed"], 0)
    assert (
        items(team.editor)[0]["headline"] == "The schedule “Report” could not run. There is no such thread."
    )


def test_the_rate_limit_delays_a_run_and_leaves_no_empty_thread(team, settings):
    settings.AGENTSITE_USER_LIMITS = True
    TurnRate.objects.create(user=team.owner.user, turns=10**6, since=timezone.now())
    made = make(team.owner, "schedules", **DAILY)
    fall_due()
    assert (runs(team.owner, made), Thread.objects.count()) == ([], 1)
    TurnRate.objects.all().delete()
    Schedule.objects.update(held_until=timezone.now())
    tick()
    assert statuses(team.owner, made) == ["running"]


def test_a_schedule_that_breaks_the_server_holds_up_no_other(team, monkeypatch):
    broken, sound = (make(team.owner, "schedules", **DAILY, name=name) for name in ("Broken", ""))
    monkeypatch.setattr(starting, "_title", lambda name, subtitle: {"": ""}[name])
    fall_due()
    assert (statuses(team.owner, broken), statuses(team.owner, sound)) == (["failed"], ["running"])


def test_schedules_stop_with_the_account(team):
    for person in (team.owner, team.editor):
        make(person, "schedules", **DAILY)
    users_deactivated.send(User, user_ids=[team.owner.user.pk])
    User.objects.filter(username="editor").update(is_active=False)
    fall_due()
    assert (Schedule.objects.filter(paused=True).count(), Run.objects.count()) == (2, 0)
    team.owner.user.delete()
    assert Schedule.objects.get().owner == team.editor.user


def test_only_its_owner_reaches_a_schedule_or_a_trigger(team):
    schedule, trigger = make(team.owner, "schedules", **DAILY), make(team.owner, "triggers", text="x")
    routes = [("POST", f"{schedule['path']}runs/"), ("POST", f"{trigger['path']}rotate/")]
    for path in (schedule["path"], trigger["path"]):
        routes += [("GET", path), ("PATCH", path), ("GET", f"{path}runs/"), ("DELETE", path)]
    for method, path in routes:
        assert [who.send(method, path, {}).status_code for who in (team.editor, team.anonymous)] == [404, 401]
        response = team.owner.send(method, path, {})
        assert response.status_code < 300
        if described := response.resolver_match.func.view_class.gives.get(method):
            assert described().fields.keys() == response.json().keys()
    into = DAILY | {"thread": str(team.thread.id)}
    assert [who.send("POST", "schedules/", into).status_code for who in (team.viewer, team.outsider)] == [
        403,
        404,
    ]


def test_bad_input_names_its_field(team, monkeypatch):
    for field, fields in [
        ("at", {"text": "x"}),
        ("at", DAILY | {"at": "2999-01-01T00:00Z"}),
        *(
            ("at", {"text": "x", "at": at})
            for at in ("soon", "2999-01-01T00:00", "2001-01-01T00:00Z", "9999-12-31T23:59-12:00")
        ),
        *(
            ("cron", DAILY | {"cron": cron})
            for cron in ("* * * * * *", "61 * * * *", "0 0 30 2 *", "² * * * *", 5)
        ),
        *(("timezone", DAILY | {"timezone": zone}) for zone in (None, "../etc", "Mars/Olympus")),
        ("text", DAILY | {"text": " "}),
        ("agent", DAILY | {"agent": "nobody"}),
        ("model", DAILY | {"model": "openai:unoffered"}),
    ]:
        assert list(team.owner.send("POST", "schedules/", fields).json()["fields"]) == [field], fields
    monkeypatch.setattr(Schedule, "MOST", 1)
    assert [team.owner.send("POST", "schedules/", DAILY).status_code for _ in "12"] == [201, 409]


@pytest.mark.parametrize("kind", ["schedule", "trigger"])
def test_staff_list_and_pause_them_without_reading_their_prompts(team, admin_client, kind):
    made = make(team.owner, f"{kind}s", **DAILY, name="Morning")
    base = f"/admin/threads/{kind}/"
    for path in (base, f"{base}{made['id']}/change/"):
        page = admin_client.get(path).text
        assert ("Morning" in page, "Report" in page) == (True, False)
    admin_client.post(base, {"action": "pause", "_selected_action": [made["id"]]})
    assert team.owner.send("GET", made["path"]).json()["paused"]
    assert "administrator" in items(team.owner)[0]["headline"]
    admin_client.post(f"{base}{made['id']}/delete/", {"post": "yes"})
    assert team.owner.send("GET", made["path"]).status_code == 404
