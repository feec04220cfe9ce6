"""Each person's last known time zone."""

from functools import cache
from zoneinfo import available_timezones

from threads.models import UserZone
from threads.models.prepared import Prepared
from threads.users import UserId

_zone = Prepared(lambda user: UserZone.objects.filter(user=user).values_list("name", flat=True))
_names = cache(available_timezones)


def is_known(name: str) -> bool:
    return name in _names()


def last_known(user_id: UserId | None) -> str | None:
    """An IANA name, or None if no prompt of theirs has had one."""
    return _zone.first(user_id)


def remember(user_id: UserId, name: str) -> None:
    if name != last_known(user_id):
        UserZone.objects.update_or_create(user_id=user_id, defaults={"name": name})
