import pytest

from tests.support.stored import Running, answering, converse, new_thread, share
from tests.support.viewer import look, unchanged, watching
from threads.actions import prompts
from threads.actions.prompts import IfBusy, cancel, prompt
from threads.log.deltas import Refused
from threads.models import Member, Turn
from threads.refusals import Busy, Conflict, Invalid


def test_a_prompt_starts_a_turn_with_an_empty_answer(thread, owner):
    with watching(thread, owner) as viewer:
        accepted = prompt(thread, owner, "Hi\n  there")
    question, answer = viewer.messages
    assert viewer.said == [("Hi\n  there", "complete"), ("", "streaming")]
    assert (question["author"], answer["parent"]) == ("owner", question["id"])
    assert (viewer.fields["status"], viewer.fields["preview"]) == ("busy", "Hi there")
    assert accepted.shape() == {"message": question, "turn": answer["turn"], "seq": viewer.seq}


def test_a_thread_is_listed_only_once_it_has_a_message(thread, owner):
    assert not Member.objects.listed_for(owner.pk)
    prompt(thread, owner, "Hi")
    assert [str(member.thread_id) for member in Member.objects.listed_for(owner.pk)] == [thread]


@pytest.mark.parametrize("if_busy", [IfBusy.QUEUE, IfBusy.STEER])
def test_prompts_queue_behind_a_turn_and_start_in_order(thread, owner, if_busy):
    running = answering(thread, owner)
    with watching(thread, owner) as viewer:
        for text in "AB":
            prompt(thread, owner, text, if_busy=if_busy)
    assert viewer.said[1:] == [("So far", "streaming"), ("A", "queued"), ("B", "queued")]
    assert viewer.messages[-1]["parent"] is None
    with watching(thread, owner) as viewer:
        running.finish()
    assert viewer.said[1:] == [("So far", "complete"), ("A", "complete"), ("", "streaming"), ("B", "queued")]
    assert viewer.fields["status"] == "busy"


def test_an_interrupting_prompt_keeps_the_text_and_goes_first(thread, owner):
    running = answering(thread, owner)
    prompt(thread, owner, "Wait")
    with watching(thread, owner) as viewer:
        prompt(thread, owner, "Now", if_busy=IfBusy.INTERRUPT)
        assert running.say("late") is Refused.STALE
    assert [text for text, _ in viewer.said] == ["Hi", "So far", "Now", "", "Wait"]
    assert viewer.said[1] == ("So far", "cancelled")


def test_reject_refuses_only_while_the_thread_is_busy(thread, owner):
    prompt(thread, owner, "First", if_busy=IfBusy.REJECT)
    with unchanged(thread, owner), pytest.raises(Busy):
        prompt(thread, owner, "Second", if_busy=IfBusy.REJECT)


def test_a_full_queue_names_its_limit(thread, owner, monkeypatch):
    monkeypatch.setattr(prompts, "MAX_QUEUED", 2)
    for text in "ABC":
        prompt(thread, owner, text)
    with unchanged(thread, owner), pytest.raises(Invalid, match="at most 2"):
        prompt(thread, owner, "D")


@pytest.mark.parametrize("if_busy", IfBusy)
def test_a_repeated_client_id_gives_the_same_message_and_does_nothing(thread, owner, if_busy):
    first = prompt(thread, owner, "Hi\0", client_id="c")
    with unchanged(thread, owner):
        again = prompt(thread, owner, "Hi\0", client_id="c", if_busy=if_busy)
    assert again.shape() == first.shape()
    assert Turn.objects.count() == 1


def test_a_client_id_with_other_text_is_a_conflict(thread, owner):
    prompt(thread, owner, "Hi", client_id="c")
    with unchanged(thread, owner), pytest.raises(Conflict):
        prompt(thread, owner, "Other", client_id="c")


def test_a_client_id_belongs_to_one_author_in_one_thread(thread, owner, ann):
    share(thread, owner, ann)
    for where, who in [(thread, owner), (thread, ann), (new_thread(owner), owner)]:
        prompt(where, who, "Hi", client_id="c")
    assert Turn.objects.count() == 3


@pytest.mark.parametrize("text", ["", " \n\t", 7, None, "x" * 200_001], ids=lambda text: repr(text)[:9])
def test_an_unusable_prompt_stores_nothing(thread, owner, text):
    with unchanged(thread, owner), pytest.raises(Invalid) as refused:
        prompt(thread, owner, text)
    assert refused.value.field == "text"


def test_nul_and_lone_surrogates_are_replaced(thread, owner):
    with watching(thread, owner) as viewer:
        prompt(thread, owner, "a\0b\ud800c")
    assert viewer.messages[0]["text"] == "a\ufffdb\ufffdc"


def test_cancel_keeps_the_text_and_lets_the_queue_go_on(thread, owner):
    running = answering(thread, owner)
    prompt(thread, owner, "Next")
    with watching(thread, owner) as viewer:
        cancel(thread, owner, running.claim.turn_id)
        assert running.say("late") is Refused.STALE
        Running(thread).say("New")
    assert viewer.said[1:] == [("So far", "cancelled"), ("Next", "complete"), ("New", "streaming")]
    assert [frame["reason"] for frame in viewer.of_type("turn.finished")] == ["cancelled"]


def test_cancel_ends_a_turn_that_nobody_has_claimed(thread, owner):
    prompt(thread, owner, "Hi")
    with watching(thread, owner) as viewer:
        cancel(thread, owner)
    assert (viewer.said[-1], viewer.fields["status"]) == (("", "cancelled"), "idle")


def test_cancel_does_nothing_when_idle_or_aimed_at_an_earlier_turn(thread, owner):
    converse(thread, owner, 1)
    earlier = look(thread, owner).messages[0]["turn"]
    with unchanged(thread, owner):
        cancel(thread, owner)
    answering(thread, owner)
    with unchanged(thread, owner):
        cancel(thread, owner, earlier)
        cancel(thread, owner, "no id")
