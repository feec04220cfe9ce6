"""All that this app knows of the project's user model, which need be no more than an `AbstractBaseUser`.

A `path` is the lookup that leads from a queryset's model to the user or the group, such as "members__user".
"""

import hashlib
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias

from django.apps import apps
from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser
from django.core.exceptions import ValidationError
from django.db.models import F, ManyToManyField, Model, Q, QuerySet

if TYPE_CHECKING:
    from django.contrib.auth.models import AnonymousUser

UserId: TypeAlias = Any
"""A user's primary key: a number, a UUID or text, as the project chose."""

_NOTHING = Q(pk__in=[])


def number_of(user_id: UserId) -> int:
    """63 bits that stand for a key where only digits fit. The search index stores them: never change this."""
    key = get_user_model()._meta.pk.to_python(user_id)
    if isinstance(key, int) and 0 <= key < 2**63:
        return key
    return int.from_bytes(hashlib.sha256(str(key).encode()).digest()[:8]) >> 1


def user_classes() -> list[type[Model]]:
    """The user model and its proxies, since Django sends a signal in the name of an instance's own class."""
    concrete = get_user_model()._meta.concrete_model
    return [model for model in apps.get_models() if model._meta.concrete_model is concrete]


def name_of(user: "AbstractBaseUser | AnonymousUser") -> str:
    """A username may be stored as a number, and is text everywhere else."""
    return str(user.get_username())


def username_at(path: str = "") -> str:
    field = get_user_model().USERNAME_FIELD
    return f"{path}__{field}" if path else field


def named(username: str, path: str = "") -> Q:
    try:
        value = _fields()[username_at()].to_python(username)
    except ValidationError:
        return _NOTHING
    return Q((username_at(path), value))


def namesakes(username: str) -> list[str]:
    """The usernames that are this one but for case. SQLite itself would fold only ASCII."""
    folded, names = username.casefold(), get_user_model()._default_manager.values_list(username_at())
    return [str(name) for (name,) in names.iterator() if str(name).casefold() == folded]


def spelling_of(username: str) -> str:
    """Whom somebody means by this. Names that differ only by case each need their own spelling."""
    names = namesakes(username)
    return names[0] if len(names) == 1 else username


def bare(typed: str) -> str:
    """A name without the spaces and the `@` that people type around it."""
    return typed.strip().removeprefix("@").strip()


def find_user(typed: str) -> AbstractBaseUser | None:
    """Whatever its case, `@` or outer spaces. The closer match wins, and a tie finds nobody."""
    users = get_user_model()._default_manager
    for name in dict.fromkeys((typed, typed.strip(), bare(typed))):
        if user := users.filter(named(name)).first():
            return user
    for name in dict.fromkeys((typed.strip(), bare(typed))):
        if names := namesakes(name):
            return users.filter(named(names[0])).first() if len(names) == 1 else None
    return None


def find_active(username: str) -> AbstractBaseUser | None:
    user = find_user(username)
    return user if user and user.is_active else None


def active(path: str = "") -> Q:
    """Leaves out the users whom a column marks as inactive. `is_active_in_python` tells of the rest."""
    return Q((f"{path}__is_active" if path else "is_active", True)) if "is_active" in _fields() else Q()


def is_active_in_python(user_id: UserId) -> bool:
    """What no query can ask: `is_active` may be a property. Only then does this cost a query."""
    model = get_user_model()
    if "is_active" in _fields() or getattr(model, "is_active", True) is True:
        return True
    return any(user.is_active for user in model._base_manager.filter(pk=user_id))


def is_staff(user: object) -> bool:
    return bool(getattr(user, "is_staff", False))


def has_groups() -> bool:
    field = _fields().get("groups")
    return isinstance(field, ManyToManyField) and field.related_model is apps.get_model("auth.Group")


def group_holds(path: str, user_id: UserId | None) -> Q:
    """The group at `path` has this user in it."""
    if user_id is None or not has_groups():
        return _NOTHING
    return Q((f"{path}__{_fields()['groups'].related_query_name()}", user_id))


def in_group(path: str, group_id: object) -> Q:
    """The user at `path` is in this group."""
    return Q((f"{path}__groups", group_id)) if has_groups() else _NOTHING


def group_places() -> QuerySet[Any]:
    """Who is in which group, as rows with `of_group` and `of_user`. Only where `has_groups`."""
    field = _fields()["groups"]
    places: QuerySet[Any] = field.remote_field.through._base_manager.annotate(
        of_group=F(field.m2m_reverse_field_name()), of_user=F(field.m2m_field_name())
    )
    return places


@cache
def _fields() -> dict[str, Any]:
    options = get_user_model()._meta
    return {field.name: field for field in (*options.fields, *options.many_to_many)}
