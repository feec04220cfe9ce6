"""An answer that has to wait for something, such as a model."""

from collections.abc import Callable, Coroutine
from typing import Any

from django.http import HttpResponse

MAY_POSTPONE = "threads.may_postpone"
"""In a request's `META` if its handler knows `Postponed`."""


class Postponed(HttpResponse):
    """Passes through the middleware in place of the answer, so that no Python thread is kept for the wait.

    The handler awaits `wait` on the event loop, and then calls `finish`.
    """

    def __init__(
        self, wait: Callable[[], Coroutine[Any, Any, None]], answer: Callable[[], HttpResponse]
    ) -> None:
        super().__init__()
        del self["Content-Type"]
        self.wait, self._answer = wait, answer

    def finish(self) -> HttpResponse:
        response = self._answer()
        del self["Content-Length"]
        for name, value in self.items():
            response[name] = value
        response["Content-Length"] = len(response.content)
        response.cookies.update(self.cookies)
        return response
