import json
from datetime import timedelta
from unittest import mock

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from sessions_core.ports import Outcome, Pause, Question
from tests.support.stored import answering, converse, new_thread, share
from threads.actions.members import remove_member
from threads.actions.questions import pause_turn
from threads.actions.threads import delete_thread
from threads.actions.turns import finish_turn
from threads.log.change import changing
from threads.models import Role, Thread
from threads.webhooks import deliveries
from threads.webhooks.actions import create_webhook
from threads.webhooks.deliveries import Result, claim_delivery, record_attempt
from threads.webhooks.models import Delivery, Webhook

URL = "https://receiver.invalid/hook"


@pytest.fixture
def webhook(thread, owner, ann):
    """Ann's, with one delivery due."""
    share(thread, owner, ann, Role.VIEWER)
    webhook = create_webhook(ann, URL)
    converse(thread, owner, 1)
    return webhook


def let_pass(time):
    Delivery.objects.update(due_at=F("due_at") - time, created_at=F("created_at") - time)


def test_a_webhook_hears_of_no_foreign_thread_and_no_subagent(webhook, thread, owner, ann):
    converse(new_thread(owner), owner, 1)
    child = new_thread(ann)
    running = answering(child, ann)
    Thread.objects.filter(id=child).update(parent=thread)
    running.finish()
    assert str(Delivery.objects.get().thread_id) == thread


def test_an_open_question_goes_to_the_webhooks_that_asked_for_it(thread, owner):
    create_webhook(owner, URL, ["turn.finished"])
    asking = create_webhook(owner, URL, ["question.opened"])
    answering(thread, owner)
    with changing(thread) as change:
        pause_turn(change, Pause(Question("question", "call", "Which?", ["a", "b"])))
    delivery = Delivery.objects.get()
    body = json.loads(delivery.body)
    assert (delivery.webhook, body["type"]) == (asking, "question.opened")
    assert body["data"]["question"] == Thread.objects.get().question


def test_a_delivery_is_rolled_back_with_its_event(thread, owner):
    def fail():
        with changing(thread) as change:
            finish_turn(change, Outcome("end_turn"))
            assert Delivery.objects.exists()
            raise OSError

    create_webhook(owner, URL)
    answering(thread, owner)
    with pytest.raises(OSError):  # noqa: PT011
        fail()
    assert not Delivery.objects.exists()


def test_without_webhooks_a_turn_pays_one_query(thread, owner):
    with CaptureQueriesContext(connection) as queries:
        converse(thread, owner, 1)
    assert sum("webhook" in query["sql"] for query in queries) == 1


def test_of_two_processes_that_read_a_delivery_one_claims_it(webhook):
    rival = []

    def overtake(delivery):
        with mock.patch.object(deliveries, "_obstacle", return_value=""):
            rival.append(claim_delivery(webhook.id))

    with mock.patch.object(deliveries, "_obstacle", overtake):
        assert claim_delivery(webhook.id) is None
    assert rival[0].attempts == Delivery.objects.get().attempts == 1


def test_a_dead_process_loses_its_claim_and_its_late_result(webhook):
    first = claim_delivery(webhook.id)
    assert claim_delivery(webhook.id) is None
    let_pass(deliveries.CLAIM_LASTS)
    record_attempt(claim_delivery(webhook.id), Result(200))
    record_attempt(first, Result(500))
    assert Delivery.objects.get().status == "delivered"


def test_failures_are_retried_after_growing_pauses_and_then_given_up(webhook):
    for seconds in (5, 30, 300, 1800, 7200, 6 * 3600, 16 * 3600):
        before = timezone.now()
        record_attempt(claim_delivery(webhook.id), Result(500))
        assert before <= Delivery.objects.get().due_at - timedelta(seconds=seconds) <= timezone.now()
        let_pass(timedelta(seconds=seconds))
    record_attempt(claim_delivery(webhook.id), Result(500))
    delivery = Delivery.objects.get()
    assert (delivery.status, delivery.due_at, len(delivery.log)) == ("failed", None, 8)


def test_a_receiver_that_is_gone_turns_its_webhook_off(webhook, thread, owner):
    record_attempt(claim_delivery(webhook.id), Result(410))
    converse(thread, owner, 1)
    assert (Delivery.objects.get().status, Webhook.objects.get().active) == ("failed", False)


@pytest.mark.parametrize("loss", ["removed", "deleted", "deactivated", "switched off"])
def test_access_is_checked_again_before_sending(webhook, thread, owner, ann, loss):
    {
        "removed": lambda: remove_member(thread, owner, "ann"),
        "deleted": lambda: delete_thread(thread, owner),
        "deactivated": lambda: type(ann).objects.filter(pk=ann.pk).update(is_active=False),
        "switched off": lambda: Webhook.objects.update(active=False),
    }[loss]()
    assert claim_delivery(webhook.id) is None
    assert Delivery.objects.get().status == "dropped"


def test_the_log_is_pruned_after_a_week(webhook, thread, owner):
    let_pass(timedelta(days=7))
    converse(thread, owner, 1)
    assert [deliveries.prune_deliveries(), deliveries.prune_deliveries()] == [True, False]
    assert Delivery.objects.count() == 1
