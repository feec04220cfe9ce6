from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from django.contrib.auth.models import Group
from django.utils import timezone

from sessions_core.ports import Failure, Outcome
from tests.support.stored import answering, new_thread
from threads.actions.branches import regenerate, retry
from threads.actions.limits import admit, check_quotas
from threads.actions.prompts import IfBusy, cancel, prompt
from threads.actions.threads import delete_thread
from threads.models import Message, Thread, TurnRate
from threads.refusals import Busy, QuotaExceeded, RateLimited
from threads.usage.models import Quota, UsageRecord

STARTS = {
    "prompt": lambda thread, user: prompt(thread, user, "Again"),
    "retry": retry,
    "regenerate": lambda thread, user: regenerate(thread, user, Message.objects.get(role="assistant").id),
}


@pytest.fixture(autouse=True)
def clock(monkeypatch, settings):
    settings.AGENTSITE_USER_LIMITS, settings.AGENTSITE_TURNS_PER_MINUTE = True, 2
    now = [datetime(2030, 1, 1, 23, tzinfo=UTC)]
    monkeypatch.setattr(timezone, "now", lambda: now[0])
    return now


def spend(user, tokens):
    UsageRecord.objects.create(user=user, thread=uuid4(), input_tokens=tokens - 1, output_tokens=1)


def fail(thread, user):
    answering(thread, user).finish(Outcome("error", Failure("down", "Down.")))


@pytest.mark.parametrize("start", STARTS)
def test_a_used_up_quota_refuses_each_way_to_start_until_midnight(thread, owner, start, clock):
    fail(thread, owner)
    spend(owner, 1000)
    Quota.objects.create(user=owner, daily_tokens=1000)
    seq = Thread.objects.get().seq
    with pytest.raises(QuotaExceeded, match=r"1,000 tokens for owner .* 00:00 UTC, 2030-01-02") as refusal:
        STARTS[start](thread, owner)
    assert (refusal.value.retry_after, Thread.objects.get().seq) == (3600, seq)
    clock[0] += timedelta(hours=1)
    STARTS[start](thread, owner)
    assert Thread.objects.get().status == "busy"


@pytest.mark.parametrize("start", STARTS)
def test_the_rate_limit_refuses_each_way_to_start_until_the_minute_is_over(thread, owner, start, clock):
    fail(thread, owner)
    TurnRate.objects.update(since=clock[0], turns=2)
    clock[0] += timedelta(seconds=18)
    with pytest.raises(RateLimited, match=r"2 turns a minute .* 42 s") as refusal:
        STARTS[start](thread, owner)
    clock[0] += timedelta(seconds=refusal.value.retry_after)
    STARTS[start](thread, owner)
    assert TurnRate.objects.values_list("since", "turns").get() == (clock[0], 1)


def test_the_rate_is_per_user_and_counts_deleted_threads_but_no_refusal_or_repeat(thread, owner, ann):
    first = prompt(thread, owner, "Hi", client_id="a").message
    with pytest.raises(Busy):
        prompt(thread, owner, "Hi", if_busy=IfBusy.REJECT)
    prompt(other := new_thread(owner), owner, "Hi")
    delete_thread(other, owner)
    with pytest.raises(RateLimited):
        prompt(thread, owner, "Hi")
    Quota.objects.create(user=owner, daily_tokens=0)
    assert prompt(thread, owner, "Hi", client_id="a").message == first
    prompt(new_thread(ann), ann, "Hi")


@pytest.mark.parametrize("end", [cancel, delete_thread])
def test_neither_stop_nor_delete_evades_a_quota(thread, owner, end):
    Quota.objects.create(user=owner, daily_tokens=1000)
    answering(thread, owner, "a" * 3500)
    end(thread, owner)
    with pytest.raises(QuotaExceeded):
        prompt(new_thread(owner), owner, "Hi")


def test_a_group_quota_holds_for_each_member_or_for_all_together(owner, ann, django_user_model):
    outsider = django_user_model.objects.create(username="outsider")
    (group := Group.objects.create(name="Sales")).user_set.set([owner, ann])
    Quota.objects.create(group=group, daily_tokens=100)
    Quota.objects.create(group=group, daily_tokens=150, shared=True)
    spend(owner, 100)
    spend(ann, 49)
    spend(outsider, 500)
    with pytest.raises(QuotaExceeded, match="100 tokens for each member of “Sales”"):
        check_quotas(owner.pk)
    check_quotas(ann.pk)
    spend(ann, 1)
    with pytest.raises(QuotaExceeded, match="150 tokens that the group “Sales” shares"):
        check_quotas(ann.pk)
    check_quotas(outsider.pk)


@pytest.mark.parametrize(("limits", "queries"), [(True, 2), (False, 1)])
def test_admission_takes_few_queries(owner, settings, django_assert_num_queries, limits, queries):
    settings.AGENTSITE_USER_LIMITS, settings.AGENTSITE_TURNS_PER_MINUTE = limits, 3
    admit(owner.pk)
    with django_assert_num_queries(queries):
        admit(owner.pk)
    Quota.objects.create(user=owner, daily_tokens=100)
    with django_assert_num_queries(queries):
        admit(owner.pk)
