"""What an answer says about itself: its notices, and what cut it short."""

import pytest
from django.test import Client

from sessions_core.ports import Failure, Outcome
from tests.support.stored import Running, answering
from tests.threads.transfer.samples import branch, bring
from threads.actions import steps, turns
from threads.actions.branches import regenerate
from threads.actions.prompts import prompt
from threads.models import Agent, Message, Turn
from threads.usage.models import Quota, UsageRecord

NOTICE = {"type": "notice", "text": "Left out: <b>zebras</b>"}
FAILED = Outcome("error", Failure("down", "The model is down."))
CUT_OFF = "cut off at the token limit"


def noticing(team):
    """A turn that holds only a notice so far."""
    prompt(team.thread.id, team.owner.user, "Hi")
    running = Running(team.thread.id)
    with turns.claimed(running.claim) as change:
        steps.add_parts(change, [NOTICE])
    return running


def end(team, reason):
    answering(team.thread.id, team.owner.user).finish(Outcome(reason))


def messages(team, path=None):
    return team.owner.send("GET", f"{path or team.path}messages/").json()["results"]


def go_on(team):
    return team.editor.send("POST", f"{team.path}continue/")


@pytest.fixture
def cut_off(team):
    running = noticing(team)
    running.say("So far", part=1)
    running.finish(Outcome("max_tokens"))
    return messages(team)[-1]


def test_text_streams_after_a_notice_which_is_no_part_of_it(team):
    noticing(team).say("So far", part=1)
    answer = messages(team)[-1]
    assert (answer["parts"], answer["text"]) == ([NOTICE, {"type": "text", "text": "So far"}], "So far")


def test_search_and_markdown_have_only_the_words_of_the_conversation(team, cut_off):
    found = [
        len(team.owner.send("GET", f"threads/?search={word}").json()["results"]) for word in ("far", "zebras")
    ]
    assert found == [1, 0]
    assert (
        team.owner.send("GET", f"{team.path}export.md").text == "## User\n\nHi\n\n## Assistant\n\nSo far\n\n"
    )


def test_a_fork_and_an_import_keep_the_notice_and_the_ending(team, cut_off):
    fork = f"threads/{team.owner.send('POST', f'{team.path}fork/', {}).json()['id']}/"
    copy = messages(team, fork)[-1]
    bring(team.outsider, b"".join(team.editor.send("GET", f"{team.path}export.json")))
    imported = branch(team.outsider, "Plans")[-1]
    assert (copy["parts"], copy["ending"]) == (cut_off["parts"], "max_tokens")
    assert (imported.parts, imported.ending) == (cut_off["parts"], "max_tokens")
    assert team.owner.send("POST", f"{fork}continue/").status_code == 202


@pytest.mark.parametrize("ending", ["made up", ["refusal"], 1])
def test_an_import_takes_no_ending_that_we_do_not_have(team, cut_off, ending):
    export = team.owner.send("GET", f"{team.path}export.json").json()
    export["messages"][-1]["ending"] = ending
    bring(team.outsider, export)
    assert branch(team.outsider, "Plans")[-1].ending is None


def test_the_admin_shows_both_and_a_public_link_only_the_ending(team, cut_off, admin_client):
    end(team, "refusal")
    Message.objects.filter(ending="refusal").update(parts=[])
    admin = admin_client.get(f"/admin/threads/thread/{team.thread.id}/change/").text
    public = Client().get(team.owner.send("POST", f"{team.path}link/").json()["url"]).text
    for page in (admin, public):
        assert CUT_OFF in page
        assert "The model refused" in page
    assert "Left out: &lt;b&gt;zebras" in admin
    assert "zebras" not in public


def test_an_answer_that_failed_with_only_a_notice_is_free_and_makes_way_for_a_retry(team):
    noticing(team).finish(FAILED)
    team.owner.send("POST", f"{team.path}retry/")
    assert [message["status"] for message in messages(team)] == ["complete", "streaming"]
    assert UsageRecord.objects.values_list("input_tokens", "output_tokens").get() == (0, 0)


def test_an_estimate_does_not_count_a_notice_as_output(team):
    noticing(team).finish(Outcome("cancelled"))
    assert UsageRecord.objects.values_list("estimated", "output_tokens").get() == (True, 0)


@pytest.mark.parametrize("reason", ["max_tokens", "max_steps"])
def test_an_answer_that_met_a_limit_is_continued_once(team, reason):
    end(team, reason)
    first, second = go_on(team), go_on(team)
    assert (first.status_code, second.status_code) == (202, 409)
    assert [(m["text"], m["status"], m["ending"]) for m in messages(team)[1:]] == [
        ("So far", "complete", reason),
        ("", "streaming", None),
    ]
    assert messages(team)[-1]["turn"] == first.json()["turn"]


@pytest.mark.parametrize(("reason", "ending"), [("end_turn", None), ("cancelled", None), ("refusal",) * 2])
def test_no_other_answer_is_continued(team, reason, ending):
    end(team, reason)
    assert (messages(team)[-1]["ending"], go_on(team).status_code) == (ending, 409)


def test_the_agent_that_gave_an_answer_continues_it_for_those_who_may_use_it(team):
    guest = Agent.objects.create(name="guest", title="Guest")
    regenerate(team.thread.id, team.owner.user, team.ask("Hi", "Hello").id, "guest")
    Running(team.thread.id).finish(Outcome("max_tokens"))
    group = guest.groups.create(name="few")
    assert go_on(team).status_code == 400
    group.user_set.add(team.editor.user)
    assert Turn.objects.get(id=go_on(team).json()["turn"]).agent == "guest"


def test_a_used_up_quota_refuses_to_continue(team, cut_off):
    Quota.objects.create(user=team.editor.user, daily_tokens=0)
    assert go_on(team).json()["code"] == "quota_exceeded"
