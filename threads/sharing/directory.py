"""Finds the people and the groups that somebody could share with."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import Q, QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from threads.actions.groups import groups_for
from threads.api.endpoints import Endpoint
from threads.api.paging import after_id, page
from threads.api.requests import ListQuery, SearchText
from threads.api.responses import Page
from threads.conf import conf
from threads.models import Member
from threads.users import active, bare, group_places, has_groups, is_active_in_python, username_at


class NameQuery(ListQuery):
    q = SearchText(default="", allow_blank=True, help_text="Part of a name, in any case.")


class Person(serializers.Serializer[Any]):
    username = serializers.CharField()


class PersonPage(Page):
    results = Person(many=True)


class Group(serializers.Serializer[Any]):
    name = serializers.CharField()


class GroupPage(Page):
    results = Group(many=True)


class People(Endpoint):
    takes = {"GET": NameQuery}
    gives = {"GET": PersonPage}

    def get(self, request: Request) -> Response:
        """Active users, the closest match first."""
        query = self.validated()
        ids = {str(name): pk for name, pk in _known_to(self.user).values_list(username_at(), "pk")}
        names = (name for name in _matching(ids, query["q"]) if is_active_in_python(ids[name]))
        return _page(request, names, "username", query)


class Groups(Endpoint):
    takes = {"GET": NameQuery}
    gives = {"GET": GroupPage}

    def get(self, request: Request) -> Response:
        """The groups that you can share with, the closest match first."""
        query = self.validated()
        names = groups_for(self.user).values_list("name", flat=True)
        return _page(request, _matching(names, query["q"]), "name", query)


def _known_to(user: AbstractBaseUser) -> QuerySet[Any]:
    users = get_user_model()._default_manager.filter(active())
    if conf.AGENTSITE_DIRECTORY:
        return users
    threads = Member.objects.filter(user=user.pk, thread__deleted_at=None).values("thread")
    known = Q(pk__in=Member.objects.filter(thread__in=threads).values("user"))
    if has_groups():
        known |= Q(pk__in=group_places().filter(of_group__in=groups_for(user)).values("of_user"))
    return users.filter(known)


def _matching(names: Iterable[str], typed: str) -> list[str]:
    """In Python, since SQLite folds the case of ASCII letters only."""
    word = bare(typed)
    folded = word.casefold()
    found = ((name, name.casefold()) for name in names)
    ranked = sorted(
        (name != word, each != folded, not each.startswith(folded), each, name)
        for name, each in found
        if folded in each
    )
    return [rank[-1] for rank in ranked]


def _page(request: Request, names: Iterable[str], field: str, query: dict[str, Any]) -> Response:
    start, limit = after_id(query), query["limit"]
    found = list(islice(islice(names, start, None), limit + 1))
    onward = start + limit if len(found) > limit else None
    return page(request, ({field: name} for name in found[:limit]), "cursor", onward)
