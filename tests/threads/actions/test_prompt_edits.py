import pytest

from tests.support.stored import answering, share
from tests.support.viewer import unchanged, watching
from threads.actions.prompt_edits import edit_queued, remove_queued
from threads.actions.prompts import IfBusy, prompt
from threads.refusals import Conflict, Forbidden, Invalid, NotFound


@pytest.fixture
def running(thread, owner):
    return answering(thread, owner)


@pytest.fixture
def queued(running, thread, owner, ann):
    share(thread, owner, ann)
    return [prompt(thread, user, user.username).message.id for user in (owner, ann)]


def test_an_edited_prompt_keeps_its_place_and_runs_as_edited(running, queued, thread, owner):
    with watching(thread, owner) as viewer:
        edit_queued(thread, owner, queued[0], "Edited")
        running.finish()
    assert viewer.said[2:] == [("Edited", "complete"), ("", "streaming"), ("ann", "queued")]


def test_a_removed_prompt_never_runs(running, queued, thread, owner, ann):
    with watching(thread, owner) as viewer:
        remove_queued(thread, owner, queued[0])
        remove_queued(thread, ann, queued[1])
        running.finish()
    assert (len(viewer.said), viewer.fields["status"]) == (2, "idle")


def test_a_prompt_sent_now_cancels_the_turn_and_goes_first(queued, thread, owner):
    with watching(thread, owner) as viewer:
        edit_queued(thread, owner, queued[1], if_busy=IfBusy.INTERRUPT)
    assert viewer.said[1:] == [
        ("So far", "cancelled"),
        ("ann", "complete"),
        ("", "streaming"),
        ("owner", "queued"),
    ]


def test_a_prompt_steers_until_it_is_put_back(queued, thread, ann):
    for if_busy, steers in [(IfBusy.STEER, True), (None, True), (IfBusy.QUEUE, False)]:
        with watching(thread, ann) as viewer:
            edit_queued(thread, ann, queued[1], if_busy=if_busy)
        assert viewer.messages[-1]["steers"] is steers


@pytest.mark.parametrize("action", [edit_queued, remove_queued])
def test_only_ones_own_waiting_prompt_can_be_changed(running, queued, thread, ann, action):
    for message, refusal in [(queued[0], Forbidden), (running.message_id, Conflict), ("x", NotFound)]:
        with unchanged(thread, ann), pytest.raises(refusal):
            action(thread, ann, message)


def test_blank_text_interrupts_nothing(queued, thread, owner):
    with unchanged(thread, owner), pytest.raises(Invalid):
        edit_queued(thread, owner, queued[0], " ", IfBusy.INTERRUPT)
