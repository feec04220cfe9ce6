from uuid import uuid4

import pytest
from django.db import IntegrityError, transaction

from sessions_core.model import Usage
from sessions_core.ports import Failure, Outcome, Superseded
from tests.support.stored import PROCESS, Running, answering
from tests.support.viewer import unchanged, watching
from threads.actions import steps, turns
from threads.actions.prompts import cancel, prompt
from threads.log.change import changing
from threads.log.deltas import Refused
from threads.models import Turn


def test_a_turn_is_claimed_once(thread, owner):
    prompt(thread, owner, "Hi")
    with unchanged(thread, owner):
        assert Running(thread).claim
        with changing(thread) as change:
            assert turns.ready_turn(change) is None
    assert Turn.objects.get().owner == PROCESS


def test_the_database_allows_one_active_turn_in_a_thread(thread, owner):
    prompt(thread, owner, "Hi")
    with pytest.raises(IntegrityError), transaction.atomic():
        Turn.objects.create(thread_id=thread, number=9, status=Turn.Status.RUNNING)


@pytest.mark.parametrize(
    ("outcome", "status"),
    [
        (Outcome("end_turn", usage=Usage(3, 4)), "complete"),
        (Outcome("max_tokens", usage=Usage(5, 6)), "complete"),
        (Outcome("error", Failure("down", "No answer."), Usage(700, 80)), "failed"),
    ],
)
def test_finishing_ends_the_message_and_then_the_turn(thread, owner, outcome, status):
    running = answering(thread, owner)
    with watching(thread, owner) as viewer:
        running.finish(outcome)
    saved, finished, updated = viewer.frames
    assert (saved["message"]["text"], saved["message"]["status"]) == ("So far", status)
    assert (finished["reason"], finished.get("error")) == (outcome.reason, saved["message"]["error"])
    assert updated["status"] == "idle"
    assert Usage(*Turn.objects.values_list("input_tokens", "output_tokens").get()) == outcome.usage


def test_a_stale_claim_cannot_finish_the_next_turn(thread, owner):
    running = answering(thread, owner)
    prompt(thread, owner, "Next")
    cancel(thread, owner)
    with unchanged(thread, owner), pytest.raises(Superseded):
        running.finish()


def test_a_notice_ends_with_its_turn(thread, owner):
    running = answering(thread, owner)
    with watching(thread, owner) as viewer:
        with turns.claimed(running.claim) as change:
            steps.set_notice(change, "Retrying")
        running.finish()
    assert [frame["notice"] for frame in viewer.of_type("thread.updated")] == ["Retrying", ""]


def test_a_turn_is_continued_twice_at_most_and_ahead_of_the_queue(thread, owner):
    prompt(thread, owner, "Hi")
    prompt(thread, owner, "Next")
    with watching(thread, owner) as viewer:
        for text in "ABC":
            running = Running(thread)
            running.say(text)
            turns.take_over(thread, running.claim.turn_id, PROCESS)
            assert running.say("late") is Refused.STALE
    assert viewer.said[1:4] == [(text, "interrupted") for text in "ABC"]
    assert viewer.said[4:] == [("Next", "complete"), ("", "streaming")]
    assert [bool(message["error"]) for message in viewer.messages[1:4]] == [False, False, True]


def test_a_take_over_spares_a_turn_that_is_not_the_one_it_found(thread, owner):
    first = answering(thread, owner)
    with unchanged(thread, owner):
        turns.take_over(thread, first.claim.turn_id, uuid4())
    first.finish()
    answering(thread, owner)
    with unchanged(thread, owner):
        turns.take_over(thread, first.claim.turn_id, PROCESS)
