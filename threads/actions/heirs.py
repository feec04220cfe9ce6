"""Who becomes the owner of what a deleted account leaves behind."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import Case, QuerySet, When

from threads.actions.groups import RANKS
from threads.models import Role
from threads.users import UserId, active, has_groups


def heir_by_share(shares: QuerySet[Any], leaver: AbstractBaseUser) -> UserId | None:
    """Of an agent or a saved prompt: the earliest active person of the highest role.

    A share names a person, or a group that stands for its people.
    """
    others = get_user_model()._default_manager.filter(active()).exclude(pk=leaver.pk).order_by("pk")
    for share in sorted(shares.order_by("id"), key=lambda each: -RANKS[each.role]):
        if share.user_id is not None:
            people = others.filter(pk=share.user_id)
        else:
            people = others.filter(groups=share.group_id) if has_groups() else others.none()
        if (heir := _first_active(people.iterator())) is not None:
            return heir
    return None


def heir_among(members: QuerySet[Any]) -> UserId | None:
    """Of a thread or a project: the earliest active member, an owner first.

    Where nobody is active it is one of the others, who may come back to what they wrote there.
    """
    ranked = members.order_by(Case(When(role=Role.OWNER, then=0), default=1), "id")
    people = (member.user for member in ranked.filter(active("user")).select_related("user").iterator())
    heir = _first_active(people)
    return ranked.values_list("user", flat=True).first() if heir is None else heir


def _first_active(people: Iterable[AbstractBaseUser]) -> UserId | None:
    """`is_active` may be a property, which no query can ask."""
    return next((person.pk for person in people if person.is_active), None)
