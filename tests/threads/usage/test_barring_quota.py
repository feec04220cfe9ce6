import pytest
from django.contrib.auth.models import Group

from threads.actions.limits import check_quotas
from threads.refusals import QuotaExceeded
from threads.usage.models import Quota


def test_a_quota_of_nothing_does_not_claim_to_lift(ann):
    ann.groups.add(group := Group.objects.create(name="guests"))
    Quota.objects.create(group=group, daily_tokens=0)
    with pytest.raises(QuotaExceeded, match=r"guests.*An admin can raise it") as refusal:
        check_quotas(ann.pk)
    assert "lifts" not in refusal.value.detail
