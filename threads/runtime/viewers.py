"""Who is watching in this process, so that the tick can tell them what no hint did."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

from threads.users import UserId

Dismissal = Callable[[], Awaitable[None]]


class Follower(Protocol):
    thread_id: str
    seq: int | None

    async def catch_up(self) -> None:
        """Read the log soon."""


class Viewers:
    def __init__(self) -> None:
        self.followers: set[Follower] = set()
        self.by_thread = Counter[str]()
        self.credentials: dict[Dismissal, str] = {}
        self.waiting_commands = Counter[tuple[UserId, bool]]()
        """Over all of a person's sockets. Stops count apart, so that a flood can be stopped."""

    @contextmanager
    def following(self, follower: Follower) -> Iterator[None]:
        self.followers.add(follower)
        self.by_thread[follower.thread_id] += 1
        try:
            yield
        finally:
            self.followers.discard(follower)
            self.by_thread[follower.thread_id] -= 1
            if not self.by_thread[follower.thread_id]:
                del self.by_thread[follower.thread_id]

    @contextmanager
    def admitted(self, credential: str, dismiss: Dismissal) -> Iterator[None]:
        """While inside, `dismiss` is called once the credential no longer holds."""
        self.credentials[dismiss] = credential
        try:
            yield
        finally:
            del self.credentials[dismiss]
