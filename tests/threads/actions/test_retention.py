from datetime import timedelta

import pytest
from django.utils import timezone

from threads.actions import retention
from threads.models import Thread

pytestmark = pytest.mark.django_db


def ago(days):
    return timezone.now() - timedelta(days=days)


@pytest.mark.parametrize("days", [None, 10**12])
def test_threads_are_kept_unless_a_limit_is_past(settings, days):
    settings.AGENTSITE_RETENTION_DAYS = days
    Thread.objects.create(active_at=ago(9000))
    assert not retention.expire_threads()
    assert Thread.objects.existing().count() == 1


def test_quiet_threads_are_deleted_in_batches_with_their_subagents(settings, monkeypatch):
    settings.AGENTSITE_RETENTION_DAYS = 30
    monkeypatch.setattr(retention, "BATCH", 1)
    quiet = Thread.objects.create(active_at=ago(31))
    Thread.objects.create(parent=quiet, active_at=ago(31))
    Thread.objects.create(created_at=ago(31))
    used = Thread.objects.create(created_at=ago(90), active_at=ago(29))
    kept = {
        used,
        Thread.objects.create(parent=used, active_at=ago(90)),
        Thread.objects.create(active_at=ago(31), status="busy"),
        Thread.objects.create(),
    }
    assert [retention.expire_threads() for _ in range(3)] == [True, True, False]
    assert set(Thread.objects.existing()) == kept
    assert quiet.events.filter(type="thread.deleted").exists()
