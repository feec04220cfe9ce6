"""Times that are right with `USE_TZ` on or off. With it off, Django keeps them naive, in `TIME_ZONE`."""

from datetime import date, datetime

from django.conf import settings
from django.utils import timezone


def local(moment: datetime) -> datetime:
    return moment.astimezone(timezone.get_current_timezone())


def today() -> date:
    return local(timezone.now()).date()


def as_stored(moment: datetime) -> datetime:
    """An aware time, in the form that the database takes and `timezone.now()` has."""
    return moment if settings.USE_TZ else timezone.make_naive(moment, timezone.get_default_timezone())
