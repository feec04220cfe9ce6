import csv
from datetime import timedelta
from decimal import Decimal
from uuid import uuid4

import pytest
from asgiref.sync import async_to_sync
from django.contrib.auth.models import Group
from django.urls import reverse
from django.utils import timezone

from threads.usage.admin.charts import Bar
from threads.usage.models import Quota, UsageRecord

LIST, EXPORT = "admin:threads_usagerecord_changelist", "admin:threads_usagerecord_export"


@pytest.fixture
def spend(django_user_model):
    def spend(name, tokens, days_ago=0, model="a:b", cost=None):
        user, _ = django_user_model.objects.get_or_create(username=name)
        day = timezone.localdate() - timedelta(days_ago)
        return UsageRecord.objects.create(
            user=user, thread=uuid4(), day=day, model=model, input_tokens=tokens, cost=cost
        )

    return spend


@async_to_sync
async def rows_of(response):
    content = b"".join([block async for block in response.streaming_content])
    return list(csv.DictReader(content.decode("utf-8-sig").splitlines(keepends=True)))


def test_the_charts_sum_thirty_days_by_day_user_and_model(admin_client, spend):
    spend("<b>", 100, cost=Decimal("0.5"))
    spend("ann", 300, days_ago=2, model="c:d")
    spend("ann", 100, days_ago=2)
    spend("ann", 7, days_ago=40)
    page = admin_client.get(reverse(LIST))
    assert [(day.tokens, day.length) for day in page.context["days"]] == [(400, 1000), (0, 0), (100, 250)]
    assert page.context["users"] == [Bar("ann", 2, 400), Bar("<b>", 1, 100, cost=Decimal("0.5"))]
    assert [(bar.label, bar.tokens) for bar in page.context["models"]] == [("c:d", 300), ("a:b", 200)]
    assert "<b>" not in page.text
    assert admin_client.get(reverse(LIST), {"days": "all", "q": "ann"}).context["total"].tokens == 407
    assert admin_client.get(reverse(LIST), {"q": "nobody"}).context["days"] == []


def test_the_export_follows_the_filters_and_keeps_formulas_as_text(admin_client, spend):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\N{FULLWIDTH EQUALS SIGN}1"]
    for name in [*names, 'Zoë;"=1"']:
        spend(name, 5, model=name)
    spend("yesterday", 5, days_ago=2)
    rows = rows_of(admin_client.get(reverse(EXPORT), {"days": "1"}))[::-1]
    assert [row["user"] for row in rows] == [*(f"'{name}" for name in names), 'Zoë;"=1"']
    assert all(row["model"] == row["user"] and row["input_tokens"] == "5" for row in rows)
    assert admin_client.get(reverse(EXPORT), {"days": "soon"}).status_code == 400


def test_cached_tokens_are_summed_and_come_last_in_the_export(admin_client, spend):
    spend("ann", 900)
    UsageRecord.objects.update(cache_read_tokens=700, cache_write_tokens=160)
    assert "read from cache</dt><dd>700<" in admin_client.get(reverse(LIST)).text
    [row] = rows_of(admin_client.get(reverse(EXPORT)))
    assert list(row.items())[-3:] == [
        ("turn", ""),
        ("cache_read_tokens", "700"),
        ("cache_write_tokens", "160"),
    ]


def test_staff_need_the_permission_for_the_page_and_the_export(client, django_user_model):
    client.force_login(django_user_model.objects.create(username="staff", is_staff=True))
    assert [client.get(reverse(name)).status_code for name in (LIST, EXPORT)] == [403, 403]


def test_a_quota_is_for_either_a_user_or_a_group_and_shows_what_is_used(admin_client, spend):
    user, group = spend("ann", 40).user_id, Group.objects.create(name="Sales").pk

    def add(**fields):
        return admin_client.post(reverse("admin:threads_quota_add"), {"daily_tokens": 100, **fields})

    for wrong in ({}, {"user": user, "group": group}, {"user": user, "shared": "on"}):
        assert add(**wrong).context["errors"]
    add(user=user)
    add(group=group, shared="on")
    assert add(group=group, shared="on").context["errors"]
    assert Quota.objects.count() == 2
    listed = admin_client.get(reverse("admin:threads_quota_changelist")).context["cl"].result_list
    assert {str(quota): quota.spent for quota in listed} == {"ann": 40, "Sales": 0}
