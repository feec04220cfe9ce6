"""When a schedule falls due. All moments that leave here are in the form that the database takes."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError
from django.utils import timezone
from django.utils.translation import gettext as _

from threads.actions import zones
from threads.actions.texts import clean_text
from threads.automation.models import CRON_LENGTH, Schedule
from threads.refusals import Invalid
from threads.times import as_stored

CRON_FIELDS = 5
LATENESS = timedelta(minutes=1)
"""A time this far in the past still counts as now, since clocks differ and requests take a while."""


def times(cron: str, zone: str, after: datetime) -> Iterator[datetime]:
    for local in CronSim(cron, after.astimezone(ZoneInfo(zone))):
        # In an hour that comes twice, cronsim may offer a time of the first one during the second.
        if (moment := as_stored(local.astimezone(UTC))) > after:
            after = moment
            yield moment


def following(schedule: Schedule, after: datetime) -> datetime | None:
    return next(times(schedule.cron, schedule.timezone, after), None) if schedule.cron else None


def upcoming(schedule: Schedule, count: int) -> list[datetime]:
    if schedule.next_at is None:
        return []
    after = max(schedule.next_at, timezone.now())
    later = times(schedule.cron, schedule.timezone, after) if schedule.cron else ()
    return [schedule.next_at, *islice(later, count - 1)]


def first_time(schedule: Schedule) -> datetime:
    """Of a schedule that starts or resumes now."""
    now = timezone.now()
    if schedule.at is None:
        if moment := following(schedule, now):
            return moment
        raise Invalid(_("That cron expression names no time that will come."), "cron")
    if schedule.at < now - LATENESS:
        raise Invalid(_("That time has passed. Choose a later one."), "at")
    return schedule.at


def clean_zone(name: str) -> str:
    if name and not zones.is_known(name):
        raise Invalid(_("There is no such time zone. Give an IANA name, such as Europe/Berlin."), "timezone")
    return name


def clean_cron(text: str) -> str:
    fields = clean_text(text, "cron", CRON_LENGTH).split()
    if len(fields) != CRON_FIELDS:
        raise Invalid(_("A cron expression has five fields: minute, hour, day, month and weekday."), "cron")
    try:
        CronSim(" ".join(fields), timezone.now())
    except (CronSimError, ValueError) as error:
        raise Invalid(_("That is no cron expression: %s.") % error, "cron") from None
    return " ".join(fields)


def clean_moment(text: str, zone: str) -> datetime:
    """Without an offset, it is a time on the clocks of `zone`: the first, if they show it twice."""
    try:
        given = datetime.fromisoformat(text)
        if given.tzinfo:
            return as_stored(given.astimezone(UTC))
        if not zone:
            raise Invalid(_("Give that time an offset, or name a time zone."), "at")
        moment = given.replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)
    except (ValueError, OverflowError):
        raise Invalid(_("Write the time like 2030-01-31T09:00:00+01:00."), "at") from None
    if moment.astimezone(ZoneInfo(zone)).replace(tzinfo=None) != given:
        raise Invalid(_("The clocks skip that time in %s. Choose another.") % zone, "at")
    return as_stored(moment)
