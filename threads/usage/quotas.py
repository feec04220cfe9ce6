from datetime import datetime, time, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from threads import times
from threads.actions.limits import seconds_until
from threads.models.prepared import Prepared
from threads.refusals import QuotaExceeded
from threads.usage.models import Quota
from threads.users import UserId

_used_up = Prepared(lambda user, day: Quota.objects.used_up(user, day).order_by("daily_tokens", "id")[:1])


def refuse_if_used_up(user_id: UserId) -> None:
    today = times.today()
    if (quota := _used_up.first(user_id, today)) is None:
        return
    if quota.daily_tokens == 0:
        detail = _("The quota for “%(name)s” is 0 tokens, which allows no answers. An admin can raise it.")
    elif quota.group_id is None:
        detail = _("The daily quota of %(tokens)s tokens for %(name)s is used up. It lifts at %(time)s.")
    elif quota.shared:
        detail = _(
            "The daily quota of %(tokens)s tokens that the group “%(name)s” shares is used up. "
            "It lifts at %(time)s."
        )
    else:
        detail = _(
            "The daily quota of %(tokens)s tokens for each member of “%(name)s” is used up. "
            "It lifts at %(time)s."
        )
    lifts = timezone.make_aware(datetime.combine(today + timedelta(days=1), time.min))
    values = {"tokens": f"{quota.daily_tokens:,}", "name": quota, "time": f"{lifts:%H:%M %Z, %Y-%m-%d}"}
    raise QuotaExceeded(detail % values, seconds_until(times.as_stored(lifts)))
