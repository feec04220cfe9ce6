"""Who is in the groups that approve calls."""

from typing import Any

from django.contrib.auth import get_user_model
from django.contrib.auth.models import Group
from django.db.models import F, QuerySet

from threads.users import active, has_groups


def places() -> QuerySet[Any]:
    """A row with `place_user` and `place_group`, both ids, for each active person in each group."""
    if not has_groups():
        return Group.objects.none().annotate(place_user=F("id"), place_group=F("id"))
    field: Any = get_user_model()._meta.get_field("groups")
    user, group = field.m2m_field_name(), field.m2m_reverse_field_name()
    through = field.remote_field.through._base_manager
    rows: QuerySet[Any] = through.filter(active(user)).annotate(place_user=F(user), place_group=F(group))
    return rows
