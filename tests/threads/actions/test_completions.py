from dataclasses import replace
from datetime import timedelta

import pytest
from django.db.models import F

from sessions_core.ports import Hold, Pause
from tests.support.stored import Running
from threads.actions import branches, completions, steps, turns
from threads.actions.client_history import Said
from threads.actions.offers import offered_to
from threads.actions.prompts import prompt
from threads.actions.questions import pause_turn
from threads.log.replies import read_reply
from threads.models import Agent, Member, Message, Turn
from threads.refusals import Busy, Invalid
from threads.runtime.client_tools import is_bare

CALL = {"type": "tool_call", "id": "call_0", "name": "weather", "arguments": "{}"}


def request(*texts, **fields):
    conversation = [Said("user", [{"type": "text", "text": text}]) for text in texts]
    return completions.ClientRequest(
        "default", "default", {"client": "agent"}, conversation, "input", **fields
    )


@pytest.fixture
def waiting(owner):
    exchange = completions.complete(owner, request("In Oslo?", echo={"store": True})).exchange
    with turns.claimed(Running(exchange.thread_id).claim) as change:
        steps.add_parts(change, [CALL])
        pause_turn(change, Pause(Hold([CALL["id"]])))
    return exchange


def results_in(thread_id):
    parts = [part for message in Message.objects.filter(thread=thread_id).branch() for part in message.parts]
    return [part["content"] for part in parts if part["type"] == "tool_result"]


def test_results_go_ahead_of_a_prompt_that_queued_meanwhile(owner, waiting):
    queued = prompt(waiting.thread_id, owner, "Anyone there?").message
    then = completions.follow(waiting, owner, request(results={waiting.call_id(0): "sleet"})).exchange
    assert (then.thread_id, results_in(then.thread_id)) == (waiting.thread_id, ["sleet"])
    assert Turn.objects.active().get() == then.message.turn
    assert Turn.objects.queued().get() == queued.turn
    with pytest.raises(Busy):
        completions.follow(then, owner, request("Too soon"))


def test_a_turn_whose_client_stays_away_frees_its_thread_and_late_results_get_another(owner, waiting):
    queued = prompt(waiting.thread_id, owner, "Anyone there?").message
    assert not completions.give_up_on_clients()
    Turn.objects.update(claimed_at=F("claimed_at") - completions.WAIT_FOR_RESULTS - timedelta(seconds=1))
    assert [completions.give_up_on_clients() for _ in range(2)] == [True, False]
    assert read_reply(waiting.message_id).calls == [CALL]

    completions.stop(waiting, owner)
    assert Turn.objects.active().get() == queued.turn
    late = completions.follow(waiting, owner, request(results={waiting.call_id(0): "sleet"})).exchange
    assert late.thread_id != waiting.thread_id
    assert results_in(late.thread_id) == ["sleet"]


def test_a_long_conversation_is_not_added_to_a_response_under_its_threads_lock(owner, waiting):
    texts = ["More"] * (completions.MAX_FOLLOWING + 1)
    with pytest.raises(Invalid, match="may follow a response"):
        completions.follow(waiting, owner, request(*texts, results={waiting.call_id(0): "sleet"}))
    assert results_in(waiting.thread_id) == []


def test_regenerating_a_bare_answer_does_not_strip_another_agent_of_its_instructions(owner):
    Agent.objects.create(name="lawyer", model="openai:costly", instructions="Only law.")
    bare = replace(request("Hi"), model=offered_to(owner.pk)[0], options={"client": "model", "seed": 7})
    exchange = completions.complete(owner, bare).exchange
    completions.stop(exchange, owner)
    turn = branches.regenerate(exchange.thread_id, owner, exchange.message.children.get().id, "lawyer")
    assert (turn.agent, is_bare(turn.options), turn.options["seed"]) == ("lawyer", False, 7)


def test_a_refused_request_leaves_no_copy_of_an_older_response(owner, waiting):
    results = {waiting.call_id(0): "sleet"}
    completions.follow(waiting, owner, request(results=results))
    with pytest.raises(Invalid, match="no agent"):
        completions.follow(waiting, owner, replace(request(results=results), agent="gone"))
    assert [member.thread_id for member in Member.objects.listed_for(owner.pk)] == [waiting.thread_id]
