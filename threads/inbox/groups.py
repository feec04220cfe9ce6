"""Who is in the groups that approve calls."""

from typing import Any

from django.contrib.auth import get_user_model
from django.contrib.auth.models import Group
from django.db.models import F, QuerySet

from threads.users import active, has_groups


def places() -> QuerySet[Any]:
    """A row with `person` and `team`, both ids, for each active person in each group."""
    if not has_groups():
        return Group.objects.none().annotate(person=F("id"), team=F("id"))
    field: Any = get_user_model()._meta.get_field("groups")
    user, group = field.m2m_field_name(), field.m2m_reverse_field_name()
    rows: QuerySet[Any] = field.remote_field.through._base_manager.filter(active(user))
    rows = rows.annotate(person=F(user), team=F(group))
    return rows
