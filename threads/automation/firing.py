"""Runs the schedules that are due.

One transaction stores a run's prompt and moves its schedule on. So a kill leaves both or neither, and of any
number of processes, only the one that holds the schedule's lock finds it due.
"""

import logging
from datetime import datetime, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.utils import timezone
from django.utils.translation import gettext as _

from threads.actions import sleeping
from threads.automation import actions, runs, timing
from threads.automation.models import Run, Schedule
from threads.log.transactions import writing
from threads.models.ids import new_id
from threads.models.prepared import Prepared
from threads.refusals import Busy, RateLimited, Refusal
from threads.runtime.lanes import PASSING_FAULTS

logger = logging.getLogger(__name__)

LOOK_AGAIN = timedelta(minutes=1)


_any_due = Prepared(lambda now: Schedule.objects.due(now).values_list("id")[:1])


def fire_next() -> bool:
    """The one that has been due longest. False when none is left."""
    if not _any_due(timezone.now()):
        return False
    with writing():
        schedule = Schedule.objects.due(timezone.now()).select_for_update(skip_locked=True).first()
        if schedule is None or (due_at := schedule.next_at) is None:
            return False
        runs.settle(schedule)
        if not schedule.owner.is_active:
            schedule.pause(_("Its owner’s account was deactivated."))
        if not schedule.paused:
            _fire(schedule, due_at)
        schedule.save()
    return True


def run_now(id: UUID | str, user: AbstractBaseUser) -> Run:
    """Also while it is paused. Its next time stays."""
    with actions.holding(Schedule, id, user) as schedule:
        runs.settle(schedule)
        if _is_going(schedule):
            raise Busy(_("Its last run is still going."))
        return _start(schedule, str(new_id()), None)


def _fire(schedule: Schedule, due_at: datetime) -> None:
    occasion, now = due_at.isoformat(), timezone.now()
    try:
        # From now and not from the due time, so that an outage's misses make one run.
        schedule.next_at = timing.following(schedule, now)
        if schedule.runs.filter(occasion=occasion).exists():
            return
        if not _is_going(schedule):
            _start(schedule, occasion, due_at)
        elif schedule.cron:
            runs.record(
                schedule, occasion, Run.Status.SKIPPED, _("The last run was still going."), due_at=due_at
            )
        else:  # No later time would make up for it.
            schedule.next_at, schedule.held_until = due_at, now + LOOK_AGAIN
    except RateLimited as limit:
        schedule.next_at, schedule.held_until = due_at, now + timedelta(seconds=limit.retry_after)
    except Refusal as refusal:
        runs.record_refusal(schedule, occasion, refusal.detail, due_at)
    except PASSING_FAULTS:
        raise
    except Exception:  # Left due, it would stand before every other schedule for ever.
        logger.exception("The schedule %s could not run", schedule.id)
        schedule.pause(_("The server failed. Its log has the cause."))
        runs.record_refusal(schedule, occasion, schedule.pause_reason, due_at)


def _is_going(schedule: Schedule) -> bool:
    """A run that took over another turn's sleep has done its own work."""
    prompts = schedule.runs.filter(status=Run.Status.RUNNING).values_list("message", flat=True)
    return not all(prompt and sleeping.sleeps_on(prompt) for prompt in prompts)


def _start(schedule: Schedule, occasion: str, due_at: datetime | None) -> Run:
    local = (due_at or timezone.now()).astimezone(ZoneInfo(schedule.timezone or settings.TIME_ZONE))
    when = f"{local:%Y-%m-%d %H:%M}" if schedule.cron else ""
    return runs.start(
        schedule, occasion, schedule.text, thread_id=schedule.thread, subtitle=when, due_at=due_at
    )
