"""The person for whom a tool runs."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urljoin

from asgiref.sync import sync_to_async
from django.urls import reverse
from rest_framework.request import Request

from threads.actions.access import membership, update_access
from threads.conf import conf
from threads.credentials import SignedIn
from threads.models import Thread
from threads.runtime.request_seats import request_seats

T = TypeVar("T")


class Caller:
    def __init__(self, signed_in: SignedIn, request: Request, *, seated: bool) -> None:
        self.user, self.credential, self.read_only = signed_in.user, signed_in.credential, signed_in.read_only
        self._site = urljoin(conf.AGENTSITE_URL or request.build_absolute_uri("/"), reverse("threads:chat"))
        self._seated = seated

    async def run(self, work: Callable[..., T], *arguments: Any) -> T:
        """Database work, in one of this person's seats. Django's own handler has none."""
        if self._seated:
            return await request_seats.run(partial(work, *arguments), self.user.pk)
        return await sync_to_async(work)(*arguments)

    def readable_thread(self, thread_id: str) -> Thread:
        update_access(thread_id, self.user.pk)
        return membership(thread_id, self.user).thread

    def url_of(self, thread_id: object) -> str:
        return f"{self._site}t/{thread_id}/"
