import pytest

from tests.support.stored import Running
from threads.actions.branches import regenerate, switch_branch
from threads.actions.catching_up import admit_summary, messages_since
from threads.actions.members import set_member
from threads.actions.notes import note
from threads.models import Agent, Member, Message, Role, Thread
from threads.models.agent import DEFAULT_AGENT
from threads.refusals import Conflict, NotFound, QuotaExceeded, RateLimited
from threads.usage.models import Quota


def missed(team, person):
    found = person.send("GET", f"{team.path}missed/").json()
    return found["first"] and Message.objects.get(id=found["first"]).text, found["count"]


def mark(team, person, unread=False):
    person.send("PATCH", f"{team.path}marks/", {"unread": unread})


def member(team, person):
    return Member.objects.get(thread=team.thread, user=person.user)


def test_each_member_has_their_own_first_new_message_which_is_never_their_own(team):
    team.ask("One", "First")
    mark(team, team.viewer)
    assert missed(team, team.viewer) == (None, 0)
    team.ask("Two", "Second")
    note(team.thread.id, team.editor.user, "Agreed")
    people = (team.owner, team.editor, team.viewer)
    assert [missed(team, person) for person in people] == [("First", 3), ("One", 4), ("Two", 3)]


def test_an_answer_that_ends_after_one_left_is_new(team):
    team.ask("One", "So far", finish=False)
    mark(team, team.viewer)
    Running(str(team.thread.id)).finish()
    assert missed(team, team.viewer) == ("So far", 1)


def test_a_new_version_is_new_and_an_old_branch_is_not(team):
    old = team.ask("One", "First")
    mark(team, team.viewer)
    regenerate(team.thread.id, team.owner.user, old.id)
    Running(str(team.thread.id)).finish()
    latest = team.thread.messages.branch().last()
    assert team.viewer.send("GET", f"{team.path}missed/").json() == {"first": str(latest.id), "count": 1}
    switch_branch(team.thread.id, team.owner.user, old.id)
    assert missed(team, team.viewer) == (None, 0)


def test_joining_and_marking_as_unread_count_from_then_on(team):
    team.ask("One", "First")
    set_member(team.thread.id, team.owner.user, "outsider", Role.VIEWER)
    mark(team, team.viewer)
    mark(team, team.viewer, unread=True)
    assert missed(team, team.outsider) == missed(team, team.viewer) == (None, 0)
    team.ask("Two", "Second")
    assert missed(team, team.outsider) == missed(team, team.viewer) == ("Two", 2)


def test_a_mark_from_before_the_upgrade_counts_from_ones_last_message(team):
    team.ask("One", "First")
    team.ask("Two", "Second")
    Member.objects.update(read_seq=None)
    assert [missed(team, person) for person in (team.owner, team.viewer)] == [("Second", 1), ("One", 4)]


def test_a_summary_reads_from_the_line_to_what_still_streams_or_waits(team):
    first = team.ask("One", "First")
    mark(team, team.viewer)
    with pytest.raises(Conflict):
        messages_since(member(team, team.viewer), None)
    team.ask("Two", "So far", finish=False)
    note(team.thread.id, team.editor.user, "Meanwhile")
    viewer = member(team, team.viewer)
    assert [message.text for message in messages_since(viewer, None)] == ["Two", "So far", "Meanwhile"]
    assert messages_since(viewer, first.id)[0].text == "First"
    with pytest.raises(NotFound):
        messages_since(viewer, "nothing")


def test_a_summary_counts_towards_the_readers_rate_and_quota(team, settings):
    settings.AGENTSITE_USER_LIMITS, settings.AGENTSITE_TURNS_PER_MINUTE = True, 1
    admit_summary(member(team, team.viewer))
    with pytest.raises(RateLimited):
        admit_summary(member(team, team.viewer))
    Quota.objects.create(user=team.editor.user, daily_tokens=0)
    with pytest.raises(QuotaExceeded):
        admit_summary(member(team, team.editor))


def test_a_reader_to_whom_the_agent_is_closed_gets_one_that_they_may_use(team):
    Agent.objects.create(name="closed").groups.create(name="few")
    Thread.objects.update(agent="closed")
    assert admit_summary(member(team, team.viewer)).name == DEFAULT_AGENT
