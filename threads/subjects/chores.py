"""Notices what nobody told us: that an object is gone, or that someone's access to it has changed."""

import asyncio
import logging
from collections.abc import Iterable, Sequence
from uuid import UUID

from django.db.models import F

from threads import runtime
from threads.runtime.chores import Chore
from threads.runtime.lanes import PASSING_FAULTS, Lanes
from threads.subjects.access import refresh
from threads.subjects.models import Subject

logger = logging.getLogger(__name__)

OPEN_BATCH = 500
SWEEP_BATCH = 20
SWEEP_PAUSE_SECONDS = 0.5


class CheckOpenThreads(Chore):
    """Those that this process shows to someone, at every tick."""

    def __init__(self, lanes: Lanes) -> None:
        super().__init__(lanes)
        self._about_nothing: set[str] = set()
        """A thread is made with its subject, so these will never have one."""

    async def step(self) -> None:
        shown = {follower.thread_id for follower in runtime.current().viewers.followers}
        self._about_nothing &= shown
        ids = list(shown - self._about_nothing)
        for start in range(0, len(ids), OPEN_BATCH):
            self._about_nothing |= await self.lanes.upkeep(check_threads, ids[start : start + OPEN_BATCH])


class Sweep(Chore):
    """All of them, at a pace that leaves the process to its requests."""

    seconds = 60.0

    async def step(self) -> None:
        last = None
        while last := await self.lanes.upkeep(check_batch, last):  # noqa: ASYNC110
            await asyncio.sleep(SWEEP_PAUSE_SECONDS)


def check_threads(ids: Sequence[str]) -> set[str]:
    """Returns those that have no subject."""
    about_nothing = set(ids)
    # Whoever watches only a subagent is a member through its parent.
    for path in ("thread", "thread__children", "thread__children__children"):
        subjects = list(Subject.objects.filter(**{f"{path}__in": ids}).annotate(shown=F(path)))
        about_nothing -= {str(vars(subject)["shown"]) for subject in subjects}
        _check(set(subjects))
    return about_nothing


def check_batch(after: UUID | None) -> UUID | None:
    """Returns where to go on, or None at the end."""
    subjects = Subject.objects.kept().order_by("thread_id")
    batch = list((subjects.filter(thread_id__gt=after) if after else subjects)[:SWEEP_BATCH])
    _check(batch)
    return batch[-1].thread_id if len(batch) == SWEEP_BATCH else None


def _check(subjects: Iterable[Subject]) -> None:
    for subject in subjects:
        try:
            refresh(subject)
        except PASSING_FAULTS:
            raise
        except Exception:
            logger.exception("Access to thread %s could not be checked", subject.thread_id)
