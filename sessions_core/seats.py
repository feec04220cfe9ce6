"""A fixed number of seats, given to people in turn."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Hashable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from contextvars import ContextVar
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_NOBODY: Hashable = object()


class Asker(NamedTuple):
    person: Hashable = None
    """None is the site itself, which takes its turns like one person."""
    urgent: bool = False


asker = ContextVar("asker", default=Asker())  # noqa: B039  # A tuple can't change.


@contextmanager
def working_for(person: Hashable, *, urgent: bool = False) -> Iterator[None]:
    """Name whose turn the code inside uses, when it waits for something that is shared."""
    token = asker.set(Asker(person, urgent))
    try:
        yield
    finally:
        asker.reset(token)


class Line(Generic[T]):
    """Gives one entry of each person in turn, and urgent entries first.

    Nobody passes the others twice in a row, so a flood of urgent entries can't starve them.
    """

    def __init__(self) -> None:
        self._people: dict[bool, dict[Hashable, deque[T]]] = {True: {}, False: {}}
        self._have_passed: set[Hashable] = set()

    def __bool__(self) -> bool:
        return any(self._people.values())

    def count(self, person: Hashable) -> int:
        return sum(len(people.get(person, ())) for people in self._people.values())

    def add(self, entry: T, person: Hashable, *, urgent: bool) -> None:
        self._people[urgent].setdefault(person, deque()).append(entry)

    def discard(self, entry: T, person: Hashable, *, urgent: bool) -> None:
        people = self._people[urgent]
        with suppress(KeyError, ValueError):
            people[person].remove(entry)
            if not people[person]:
                del people[person]

    def pop(self) -> T:
        urgent, ordinary = self._people[True], self._people[False]
        person = next((person for person in urgent if person not in self._have_passed), _NOBODY)
        if ordinary and person is not _NOBODY:
            people = urgent
            self._have_passed.add(person)
        else:
            people = ordinary or urgent
            person = next(iter(people))
            self._have_passed.clear()
        entries = people.pop(person)
        entry = entries.popleft()
        if entries:
            people[person] = entries
        return entry


class Seats:
    """A semaphore at which one person's long line delays another by one turn only."""

    def __init__(self, size: int) -> None:
        self._free = size
        self._line = Line[asyncio.Future[None]]()

    def waiting(self, person: Hashable) -> int:
        return self._line.count(person)

    @asynccontextmanager
    async def taken(self, person: Hashable, *, urgent: bool = False) -> AsyncIterator[None]:
        await self.take(person, urgent=urgent)
        try:
            yield
        finally:
            self.release()

    async def take(self, person: Hashable, *, urgent: bool = False) -> None:
        if self._free:
            self._free -= 1
            return
        called = asyncio.get_running_loop().create_future()
        self._line.add(called, person, urgent=urgent)
        try:
            await called
        except asyncio.CancelledError:
            if called.cancelled():
                self._line.discard(called, person, urgent=urgent)
            else:
                self.release()
            raise

    def release(self) -> None:
        while self._line:
            if not (called := self._line.pop()).cancelled():
                called.set_result(None)
                return
        self._free += 1
