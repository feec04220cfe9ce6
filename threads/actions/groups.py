"""Reads Django's groups, for whatever is shared with them.

A share keeps a digest of the people who got rows through it. So a change of the group is found however it
was made, and work that a kill cut short is still known.
"""

from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from sessions_core.text import storable
from threads.conf import conf
from threads.log.shapes import Shape
from threads.models import Role
from threads.models.group_share import GroupShare
from threads.refusals import Invalid, NotFound
from threads.users import UserId, bare, group_places, has_groups

RANKS = {role: rank for rank, role in enumerate(Role.values)}


def groups_for(actor: object) -> QuerySet[Group]:
    """Those that a person may find and share with. An actor that is no person has them all."""
    if not has_groups():
        return Group.objects.none()
    if conf.AGENTSITE_DIRECTORY or (user_id := getattr(actor, "pk", None)) is None:
        return Group.objects.all()
    return Group.objects.filter(id__in=group_places().filter(of_user=user_id).values("of_group"))


def named_group(typed: str, actor: object) -> Group:
    if (group := _find(typed, groups_for(actor))) is None:
        raise Invalid(_("There is no group of that name."), "group")
    return group


def unshare(shares: QuerySet[Any], typed: str) -> None:
    if (group := _find(typed, Group.objects.filter(id__in=shares.values("group")))) is None:
        raise NotFound(_("This is not shared with that group."))
    shares.filter(group=group).delete()


def people_of(group_ids: Iterable[int | None]) -> dict[int | None, list[UserId]]:
    people = defaultdict[int | None, list[UserId]](list)
    if has_groups():
        places = group_places().filter(of_group__in=[id for id in group_ids if id]).order_by("of_user")
        for group_id, user_id in places.values_list("of_group", "of_user"):
            people[group_id].append(user_id)
    return people


class Grants:
    """What the shares of one thread or project give at this moment. Read it under that one's lock."""

    def __init__(self, shares: Iterable[GroupShare]) -> None:
        self._shares = sorted(shares, key=lambda share: RANKS[share.role])
        self._people = people_of(share.group_id for share in self._shares) if self._shares else {}
        self.roles: dict[UserId, str] = {
            user_id: share.role for share in self._shares for user_id in self._people[share.group_id]
        }

    def record(self, *, whole: bool = True) -> None:
        """Note that the members' rows follow these grants, or that some are still to come."""
        for share in self._shares:
            followed = _digest(self._people[share.group_id]) if whole else ""
            if share.group_id is None:
                share.delete()
            elif share.followed != followed:
                share.followed = followed
                share.save(update_fields=["followed"])


def behind(shares: QuerySet[Any], field: str) -> list[Any]:
    """The `field` of each share whose group has changed, or is gone, since it was last followed."""
    states = list(shares.values_list("group", "followed").distinct())
    people = people_of({group_id for group_id, _followed in states}) if states else {}
    found: list[Any] = []
    for group_id, followed in states:
        if group_id is None or followed != _digest(people[group_id]):
            found += shares.filter(group=group_id, followed=followed).values_list(field, flat=True)
    return list(dict.fromkeys(found))


def highest(*roles: str | None) -> str:
    return max(filter(None, roles), key=RANKS.__getitem__, default="")


def groups_shape(shares: QuerySet[Any]) -> list[Shape]:
    return [group_shape(share) for share in existing(shares).order_by("id")]


def existing(shares: QuerySet[Any]) -> QuerySet[Any]:
    return shares.exclude(group=None).select_related("group")


def group_shape(share: GroupShare) -> Shape:
    return {"group": str(share.group), "role": share.role}


def _digest(people: list[UserId]) -> str:
    return sha256(repr(people).encode()).hexdigest()[:32]


def _find(typed: str, groups: QuerySet[Group]) -> Group | None:
    """As for a username, the closer match wins and a tie finds nothing."""
    typed = storable(typed)
    wanted = {typed.strip().casefold(), bare(typed).casefold()}
    alike = {group.name: group for group in groups if group.name.strip().casefold() in wanted}
    for name in (typed, typed.strip(), bare(typed)):
        if name in alike:
            return alike[name]
    return alike.popitem()[1] if len(alike) == 1 else None
