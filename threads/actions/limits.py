"""Each user's rate and concurrency. Both are counted in the database."""

import math
from datetime import datetime, timedelta
from functools import partial

from django.db import connection, transaction
from django.db.models import Case, Count, F, Q, Value, When
from django.utils import timezone
from django.utils.translation import gettext as _

from threads.conf import conf
from threads.hooks import turn_checks
from threads.log.change import Change
from threads.log.frames import Commit, committed
from threads.models import Turn, TurnRate
from threads.models.prepared import Prepared
from threads.refusals import RateLimited
from threads.users import UserId

MINUTE = timedelta(minutes=1)

_ahead = Prepared(
    lambda user, moment: (
        Turn.objects.wanting_slot(user)
        .filter(Q(status=Turn.Status.RUNNING) | Q(ready_at__lt=moment))
        .values("user")
        .annotate(number_ahead=Count("*"))
        .values_list("number_ahead", flat=True)
    )
)
_in_line = Prepared(
    lambda user: (
        Turn.objects.wanting_slot(user)
        .filter(status=Turn.Status.READY)
        .order_by("ready_at")
        .values_list("thread_id", "thread__generation")
    )
)
_used_up_since = Prepared(
    lambda user, limit, moment: TurnRate.objects.filter(
        user=user, turns__gte=limit, since__gt=moment
    ).values_list("since", flat=True)
)


def rate_refusal(user_id: UserId) -> RateLimited | None:
    """What `admit` would say of the rate. This only reads, so a flood is refused without the write lock."""
    if not conf.AGENTSITE_USER_LIMITS:
        return None
    since = _used_up_since.first(user_id, conf.AGENTSITE_TURNS_PER_MINUTE, timezone.now() - MINUTE)
    return _rate_limited(since) if since else None


def admit(user_id: UserId) -> None:
    """Count a request for a turn, or refuse it. Call it in the change, whose failure takes the count back."""
    check_quotas(user_id)
    count_towards_rate(user_id)


def check_quotas(user_id: UserId | None) -> None:
    if user_id is not None:
        for check in turn_checks:
            check(user_id)


def take_slot(change: Change, turn: Turn) -> bool:
    """Whether a ready turn may run now. If not, its thread says why. A subagent runs in its parent's slot."""
    if not conf.AGENTSITE_USER_LIMITS or change.thread.parent_id or turn.user_id is None:
        return True
    if connection.features.has_select_for_update:  # SQLite has only one writer.
        TurnRate.objects.select_for_update().get_or_create(user_id=turn.user_id)
    limit = conf.AGENTSITE_TURNS_AT_ONCE
    if (_ahead.first(turn.user_id, turn.ready_at) or 0) < limit:
        return True
    if turn.admitted:
        change.thread.turns.filter(id=turn.id).update(admitted=False)
    change.thread.notice = (
        _("Waiting: the limit on one person's answers at once is %d. This one starts when another ends.")
        % limit
    )
    return False


def release_slot(change: Change, turn: Turn) -> None:
    """Once a turn's end or pause is committed, wake those of its user that are next."""
    if not conf.AGENTSITE_USER_LIMITS or change.thread.parent_id or turn.user_id is None:
        return
    # More than one, since turns that end at the same moment would all name the same.
    for thread_id, generation in _in_line(turn.user_id)[: conf.AGENTSITE_TURNS_AT_ONCE]:
        hint = Commit(str(thread_id), generation, (), turn_ready=True)
        transaction.on_commit(partial(committed.send, Change, commit=hint))


def count_towards_rate(user_id: UserId) -> None:
    """A minute begins with the first turn or note after the last one is over."""
    if not conf.AGENTSITE_USER_LIMITS:
        return
    now, limit = timezone.now(), conf.AGENTSITE_TURNS_PER_MINUTE
    over = Q(since__lte=now - MINUTE)
    while not TurnRate.objects.filter(over | Q(turns__lt=limit), user_id=user_id).update(
        turns=Case(When(over, then=1), default=F("turns") + 1),
        since=Case(When(over, then=Value(now)), default=F("since")),
    ):
        rate, _created = TurnRate.objects.get_or_create(user_id=user_id)
        if rate.turns >= limit:
            raise _rate_limited(rate.since)


def _rate_limited(since: datetime) -> RateLimited:
    seconds = seconds_until(since + MINUTE)
    detail = _("The rate limit of %(limit)d turns a minute is reached. It lifts in %(seconds)d s.")
    return RateLimited(detail % {"limit": conf.AGENTSITE_TURNS_PER_MINUTE, "seconds": seconds}, seconds)


def seconds_until(moment: datetime) -> int:
    return max(1, math.ceil((moment - timezone.now()).total_seconds()))
