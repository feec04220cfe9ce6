"""Who is looking at a thread, and who is typing in it. Nothing of this is stored.

Each process announces its own people as one roster per thread, and clients join the rosters. So a thread
costs one frame per process and viewer, however many people came, left or typed since the last one.
"""

import asyncio
import logging
from collections.abc import Collection
from contextlib import suppress
from enum import StrEnum
from itertools import islice
from time import monotonic
from typing import NamedTuple, Protocol
from uuid import uuid4

from threads.log.frames import frame
from threads.models import Member, Role
from threads.runtime.hints import Hints, thread_group
from threads.runtime.lanes import PASSING_FAULTS, Lanes
from threads.users import UserId, username_at

logger = logging.getLogger(__name__)

PAUSE_SECONDS = 0.5
TYPING_SECONDS = 6
REPEAT_SECONDS = 30
VALID_SECONDS = 75
ROLL_CALL = "presence.asked"
"""Asks every process for its roster, on behalf of a newcomer. Feeds don't pass it on."""

Members = dict[UserId, tuple[str, str]]
"""Username and role, by user id."""


class State(StrEnum):
    HERE = "here"
    TYPING = "typing"
    AWAY = "away"


class Viewer(Protocol):
    thread_id: str


class Roster(NamedTuple):
    here: list[str]
    typing: list[str]


NOBODY = Roster([], [])


class Presence:
    def __init__(self, hints: Hints, lanes: Lanes) -> None:
        self._hints = hints
        self._lanes = lanes
        self._source = uuid4().hex
        self._seats: dict[str, dict[Viewer, UserId]] = {}
        self._typing_until: dict[Viewer, float] = {}
        self._announced: dict[str, Roster] = {}
        self._changed: set[str] = set()
        self._wanted: set[str] = set()
        self._joined: set[str] = set()
        self._woken = asyncio.Event()

    def report(self, viewer: Viewer, user_id: UserId, state: State) -> None:
        """Costs no query: whether the user may be shown is checked once per announcement."""
        if state == State.AWAY:
            self.leave(viewer)
            return
        seats = self._seats.setdefault(viewer.thread_id, {})
        if viewer not in seats:
            self._joined.add(viewer.thread_id)
        seats[viewer] = user_id
        if state == State.TYPING:
            self._typing_until[viewer] = monotonic() + TYPING_SECONDS
        else:
            self._typing_until.pop(viewer, None)
        self._note(self._changed, viewer.thread_id)

    def leave(self, viewer: Viewer) -> None:
        if self._seats.get(viewer.thread_id, {}).pop(viewer, None) is not None:
            self._typing_until.pop(viewer, None)
            if not self._seats[viewer.thread_id]:
                del self._seats[viewer.thread_id]
            self._note(self._changed, viewer.thread_id)

    def repeat(self, thread_id: str) -> None:
        if thread_id in self._announced:
            self._note(self._wanted, thread_id)

    async def run(self) -> None:
        repeat_at = monotonic() + REPEAT_SECONDS
        while True:
            if not self._typing_until:
                with suppress(TimeoutError):
                    async with asyncio.timeout(repeat_at - monotonic()):
                        await self._woken.wait()
            self._woken.clear()
            if monotonic() >= repeat_at:
                repeat_at = monotonic() + REPEAT_SECONDS
                self._wanted.update(self._seats)
            try:
                await self.announce()
            except Exception as error:
                logger.warning(
                    "Presence was dropped: %r", error, exc_info=not isinstance(error, PASSING_FAULTS)
                )
            await asyncio.sleep(PAUSE_SECONDS)

    async def announce(self) -> None:
        """Send the rosters that have changed or were asked for."""
        now = monotonic()
        for viewer in [viewer for viewer, until in self._typing_until.items() if until <= now]:
            del self._typing_until[viewer]
            self._changed.add(viewer.thread_id)
        due, wanted, joined = self._changed | self._wanted, self._wanted | self._joined, self._joined
        self._changed, self._wanted, self._joined = set(), set(), set()
        if not due:
            return
        before = {thread_id: self._announced.pop(thread_id, NOBODY) for thread_id in due}
        for thread_id, members in (await self._lanes.read(_read_members, due)).items():
            group, roster = thread_group(thread_id), self._roster(thread_id, members)
            if roster != before[thread_id] or (roster.here and thread_id in wanted):
                fields = {"source": self._source, "seconds": VALID_SECONDS, **roster._asdict()}
                self._hints.tell(group, frame("presence", thread_id, **fields))
            if roster.here:
                self._announced[thread_id] = roster
                if thread_id in joined:
                    self._hints.tell(group, frame(ROLL_CALL, thread_id))

    def _roster(self, thread_id: str, members: Members) -> Roster:
        if len(members) < 2:
            return NOBODY
        here, typing = set(), set()
        for viewer, user_id in self._seats.get(thread_id, {}).items():
            if user_id in members:
                username, role = members[user_id]
                here.add(username)
                if viewer in self._typing_until and Role(role).includes(Role.EDITOR):
                    typing.add(username)
        return Roster(sorted(here), sorted(typing))

    def _note(self, threads: set[str], thread_id: str) -> None:
        threads.add(thread_id)
        self._woken.set()


def _read_members(thread_ids: Collection[str]) -> dict[str, Members]:
    members: dict[str, Members] = {thread_id: {} for thread_id in thread_ids}
    remaining = iter(thread_ids)
    while batch := list(islice(remaining, 900)):
        rows = Member.objects.filter(thread_id__in=batch)
        for thread_id, user_id, name, role in rows.values_list("thread", "user", username_at("user"), "role"):
            members[str(thread_id)][user_id] = (str(name), role)
    return members
