import pytest

from sessions_core.agent.context import CONTINUE, conversation
from sessions_core.ports import Failure, Outcome
from tests.support.stored import Running, answering, converse, share
from tests.support.viewer import look, unchanged, watching
from threads.actions import branches, notes, prompt_edits, turns
from threads.actions.forks import fork_thread
from threads.actions.named_people import names_in
from threads.actions.notes import note
from threads.actions.prompts import IfBusy, cancel, prompt
from threads.log.change import changing
from threads.log.replies import read_reply
from threads.log.searching import find_within
from threads.models import Member, Message, Thread, Turn
from threads.refusals import Conflict, Invalid, RateLimited
from threads.runtime.storage import uncompacted
from threads.signals import people_mentioned


def branch(thread):
    return [message.text for message in Message.objects.filter(thread=thread).branch()]


def told_to_the_model(thread):
    return [said.text for said in conversation(uncompacted(Thread.objects.get(id=thread))[1])]


@pytest.fixture
def mentioned():
    heard = []

    def hear(message, user_ids, **_):
        heard.append((message.text, user_ids))

    people_mentioned.connect(hear)
    yield heard
    people_mentioned.disconnect(hear)


def test_a_note_starts_no_turn_and_is_listed_unread_and_found(thread, owner, ann):
    share(thread, owner, ann)
    with watching(thread, ann) as viewer:
        posted = note(thread, owner, "The quokka")
    [shown] = viewer.messages
    assert (shown["note"], shown["turn"], shown["position"], shown["status"]) == (True, None, 0, "complete")
    assert viewer.fields["status"] == "idle"
    assert not Turn.objects.exists()
    assert [Member.objects.listed_for(user.pk).get().unread for user in (owner, ann)] == [False, True]
    assert [match.message for match in find_within(posted.message.thread, "quokka", 5)[0]] == [posted.message]


def test_a_repeated_note_counts_once_and_shares_no_client_id(thread, owner):
    first = note(thread, owner, "Once", client_id="a").message
    with unchanged(thread, owner):
        assert note(thread, owner, "Once", client_id="a").message == first
        with pytest.raises(Conflict):
            note(thread, owner, "Other", client_id="a")
        with pytest.raises(Conflict):
            prompt(thread, owner, "Once", client_id="a")
        with pytest.raises(Invalid):
            prompt(thread, owner, "Instead", replaces=first.id)


@pytest.mark.database
def test_notes_during_an_answer_show_at_once_and_join_ahead_of_the_queue(thread, owner):
    running = answering(thread, owner)
    with watching(thread, owner) as viewer:
        waiting = note(thread, owner, "A").message
        note(thread, owner, "B")
        prompt(thread, owner, "Next")
        running.say(" more")
    assert viewer.said[1:] == [("So far more", "streaming"), *[(t, "queued") for t in ("A", "B", "Next")]]
    with pytest.raises(Conflict):
        prompt_edits.remove_queued(thread, owner, waiting.id)
    note(thread, owner, "C")
    with watching(thread, owner):
        running.finish()
    assert branch(thread) == ["Hi", "So far more", "A", "B", "C", "Next", ""]


def test_a_waiting_note_joins_after_a_stop_or_an_interruption(thread, owner):
    answering(thread, owner)
    note(thread, owner, "A")
    prompt(thread, owner, "Now", if_busy=IfBusy.INTERRUPT)
    note(thread, owner, "B")
    with watching(thread, owner):
        cancel(thread, owner)
    assert branch(thread) == ["Hi", "So far", "A", "Now", "", "B"]


def test_a_note_waits_through_a_crash_and_leaves_the_reply_whole(thread, owner):
    answering(thread, owner)
    note(thread, owner, "Meanwhile")
    with changing(thread) as change:
        turns.interrupt_turn(change)
    assert look(thread, owner).said[-1] == ("Meanwhile", "queued")
    running = Running(thread)
    running.say(", and on")
    running.finish()
    assert branch(thread) == ["Hi", "So far", ", and on", "Meanwhile"]
    assert read_reply(Message.objects.get(position=0).id).text == "So far, and on"


def test_a_placed_note_stays_with_its_version_and_a_waiting_one_joins_the_new(thread, owner):
    converse(thread, owner, 1)
    old = note(thread, owner, "About the first").message
    answering(thread, owner)
    note(thread, owner, "Waiting")
    branches.regenerate(thread, owner, old.parent_id)
    Running(thread).finish()
    assert branch(thread) == ["Hi", "", "Waiting"]
    branches.switch_branch(thread, owner, old.id)
    assert branch(thread)[:3] == ["Hi", "Hello", "About the first"]


def test_a_note_waits_for_the_choice_between_two_answers(thread, owner):
    converse(thread, owner, 1)
    first = Message.objects.get(position=1)
    branches.regenerate(thread, owner, first.id)
    running = Running(thread)
    with changing(thread) as change:
        change.thread.comparison = {"models": ["a", "b"], "answers": [str(first.id), running.message_id]}
    note(thread, owner, "A")
    running.finish()
    note(thread, owner, "B")
    branches.switch_branch(thread, owner, running.message_id)
    assert branch(thread) == ["Hi", "", "A", "B"]


def test_a_retry_keeps_the_note_after_an_empty_failure(thread, owner):
    prompt(thread, owner, "Hi")
    Running(thread).finish(Outcome("error", Failure("down", "Down.")))
    note(thread, owner, "It failed")
    branches.retry(thread, owner)
    assert branch(thread) == ["Hi", "", "It failed", ""]


def test_the_model_gets_a_note_with_its_author_and_is_still_told_to_continue(thread, owner):
    answering(thread, owner).finish(Outcome("max_tokens"))
    note(thread, owner, "Cut off?")
    branches.continue_answer(thread, owner)
    assert told_to_the_model(thread)[-2:] == [
        "owner (in a note to the other people, not to you): Cut off?",
        CONTINUE,
    ]


def test_too_many_waiting_notes_are_refused(thread, owner, monkeypatch):
    monkeypatch.setattr(notes, "MAX_WAITING", 1)
    answering(thread, owner)
    note(thread, owner, "A")
    with unchanged(thread, owner), pytest.raises(Invalid, match="At most 1 notes"):
        note(thread, owner, "B")


def test_a_fork_keeps_a_note_as_a_note(thread, owner):
    note(thread, owner, "A")
    assert fork_thread(thread, owner).thread.messages.get().note


def test_only_other_members_are_told_by_a_note_a_prompt_or_its_edit(thread, owner, ann, mentioned):
    note(thread, owner, "@ann is outside")
    share(thread, owner, ann)
    note(thread, owner, "@Ann, @owner")
    prompt(thread, owner, "Tell @ann")
    queued = prompt(thread, owner, "Later").message
    for text in ("For @ann", "For @ann!"):
        prompt_edits.edit_queued(thread, owner, queued.id, text)
    assert mentioned == [(text, [ann.pk]) for text in ("@Ann, @owner", "Tell @ann", "For @ann")]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("@bob. (@JÖRG)", {"bob", "jörg"}),
        ("@bob.smith...", {"bob.smith"}),
        ("@bob.jones @bobby @bob-2", set()),
        ("Ask @bob@example.org.", {"bob@example.org"}),
        ("ann@bob https://example.org/@bob", set()),
        ("`@bob`\n```\n@bob\n```", set()),
        ("@Eve @EVE", {"Eve"}),
        ("@bob's", {"bob"}),
    ],
)
def test_a_name_is_read_whole(text, named):
    assert names_in(text, ["bob", "bob.smith", "bob@example.org", "jörg", "eve", "Eve"]) == named


def test_an_edited_prompt_stays_beside_its_old_version_while_a_note_waits(thread, owner):
    answering(thread, owner)
    old = Message.objects.get(position=0)
    note(thread, owner, "Waiting")
    with watching(thread, owner):
        new = prompt(thread, owner, "Edited", replaces=old.id).message
    Running(thread).finish()
    assert branch(thread) == ["Edited", "", "Waiting"]
    branches.switch_branch(thread, owner, new.id, version=1)
    assert branch(thread) == ["Hi", "So far"]


def test_notes_count_towards_the_rate_and_a_repeat_is_still_answered(thread, owner, settings):
    settings.AGENTSITE_USER_LIMITS, settings.AGENTSITE_TURNS_PER_MINUTE = True, 2
    first = note(thread, owner, "A", client_id="a").message
    note(thread, owner, "B")
    with unchanged(thread, owner):
        with pytest.raises(RateLimited):
            note(thread, owner, "C")
        assert note(thread, owner, "A", client_id="a").message == first
