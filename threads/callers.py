"""Whose turn a connection uses while it waits to be signed in. It gives no rights."""

import threading
from collections import OrderedDict
from collections.abc import Hashable

from django.conf import settings
from django.http import parse_cookie

from threads.asgi_types import Scope

REMEMBERED = 10_000


class Callers:
    """A token or cookie counts as a person, until it has signed one in. Then all of theirs count as one."""

    def __init__(self) -> None:
        self._people = OrderedDict[Hashable, Hashable]()
        self._guard = threading.Lock()

    def person(self, scope: Scope) -> Hashable:
        caller = _caller(scope)
        return self._people.get(caller, caller)

    def remember(self, scope: Scope, user_id: Hashable) -> None:
        with self._guard:
            self._people[_caller(scope)] = user_id
            if len(self._people) > REMEMBERED:
                self._people.popitem(last=False)


def _caller(scope: Scope) -> Hashable:
    headers = dict(scope["headers"])
    token = headers.get(b"authorization")
    cookie = parse_cookie(headers.get(b"cookie", b"").decode("latin-1")).get(settings.SESSION_COOKIE_NAME)
    if token or cookie:
        return "credential", hash((token, cookie))
    return "address", (scope.get("client") or [None])[0]


callers = Callers()
