from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from sessions_core.model import Usage
from sessions_core.ports import Failure, Outcome, Pause, Question
from tests.support.stored import Running, answering
from threads.actions import questions, steps, turns
from threads.actions.prompts import cancel, prompt
from threads.actions.threads import delete_thread
from threads.log.change import changing
from threads.models import Provider, Thread
from threads.usage import actions as usage
from threads.usage.models import UsageRecord

CALL = {"type": "tool_call", "id": "c", "name": "ask_user", "arguments": "{}"}


def recorded(*fields):
    return list(UsageRecord.objects.order_by("id").values_list(*fields))


def pause(thread, owner, used):
    answering(thread, owner)
    with changing(thread) as change:
        steps.add_parts(change, [CALL])
        questions.pause_turn(change, Pause(Question("question", "c", "Which?", ()), used))
    return change.thread.question["id"]


def interrupt(thread, owner):
    with changing(thread) as change:
        turns.interrupt_turn(change)


def finish_unreported(thread, owner):
    with changing(thread) as change:
        turns.finish_turn(change, Outcome("end_turn"))


def break_off(thread, owner):
    with changing(thread) as change:
        turns.finish_turn(change, Outcome("error", Failure("cut_off", "Cut off.")))


def test_reported_tokens_and_their_cost_outlive_the_thread_and_the_user(thread, owner, monkeypatch):
    monkeypatch.setattr(usage, "prices_of", {"scripted:model": (Decimal(3), Decimal(15))}.get)
    answering(thread, owner).finish(Outcome("end_turn", usage=Usage(1000, 200)))
    Thread.objects.all().delete()
    owner.delete()
    assert recorded("user", "model", "input_tokens", "output_tokens", "cost", "estimated") == [
        (None, "scripted:model", 1000, 200, Decimal("0.006"), False)
    ]


@pytest.mark.parametrize("end", [cancel, delete_thread, interrupt, finish_unreported, break_off])
def test_a_turn_without_reported_tokens_is_estimated(thread, owner, end):
    prompt(thread, owner, "p" * 7000)
    Running(thread).say("a" * 350)
    end(thread, owner)
    record = UsageRecord.objects.get()
    assert (record.user, record.estimated, record.output_tokens, record.cost) == (owner, True, 100, None)
    assert 2000 <= record.input_tokens < 2200


def test_an_estimate_counts_the_conversation_once_for_each_step(thread, owner):
    prompt(thread, owner, "p" * 7000)
    running = Running(thread)
    result = {"type": "tool_result", "id": "c", "name": "ask_user", "content": "r" * 3500, "is_error": False}
    with changing(thread) as change:
        steps.add_parts(change, [CALL, result])
    running.say("Done", part=2)
    cancel(thread, owner)
    assert 5000 <= UsageRecord.objects.get().input_tokens < 5400


def test_a_turn_that_never_ran_or_failed_before_its_first_token_is_free(thread, owner):
    prompt(thread, owner, "Hi")
    cancel(thread, owner)
    prompt(thread, owner, "Hi")
    Running(thread)
    break_off(thread, owner)
    assert recorded("input_tokens", "output_tokens", "reason") == [(0, 0, "error")]


def test_a_waiting_turn_counts_already_and_stopping_it_adds_nothing(thread, owner):
    pause(thread, owner, Usage(3, 1))
    assert recorded("input_tokens", "output_tokens") == [(3, 1)]
    cancel(thread, owner)
    assert recorded("input_tokens", "output_tokens", "estimated", "reason") == [(3, 1, False, "cancelled")]


@pytest.mark.parametrize(("days", "expected"), [(0, [(30, 3)]), (1, [(10, 1), (20, 2)])])
def test_a_resumed_turn_counts_on_the_day_that_it_runs(thread, owner, days, expected):
    question = pause(thread, owner, Usage(10, 1))
    UsageRecord.objects.update(day=timezone.localdate() - timedelta(days))
    questions.answer(thread, owner, question, "That one")
    Running(thread).finish(Outcome("end_turn", usage=Usage(20, 2)))
    assert recorded("input_tokens", "output_tokens") == expected


@pytest.mark.parametrize(
    ("read", "write", "cost"), [("0.3", "3.75", "0.00423"), (None, None, "0.006"), ("0", None, "0.0039")]
)
def test_cached_tokens_cost_their_own_price_or_else_that_of_input(thread, owner, read, write, cost):
    Provider.objects.create(name="scripted").offers.create(
        name="model", input_price=3, output_price=15, cache_read_price=read, cache_write_price=write
    )
    answering(thread, owner).finish(Outcome("end_turn", usage=Usage(1000, 200, 700, 160)))
    assert recorded("input_tokens", "cache_read_tokens", "cache_write_tokens", "cost") == [
        (1000, 700, 160, Decimal(cost))
    ]


def test_an_estimate_keeps_the_cached_tokens_that_were_reported(thread, owner):
    answering(thread, owner).finish(Outcome("error", Failure("cut_off", "Cut off."), Usage(1000, 0, 700)))
    assert recorded("input_tokens", "cache_read_tokens", "estimated") == [(1000, 700, True)]
