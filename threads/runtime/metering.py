"""Titles, summaries and compaction count for the person whom they are made for."""

import logging
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from django.db import IntegrityError

from sessions_core.model import Chunk, Delta, Finish, Model, Request, Usage
from threads.actions import estimates
from threads.actions.usage import record_request
from threads.models import UsageRecord
from threads.runtime.lanes import PASSING_FAULTS, Lanes

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class MeteredModel:
    """A model that records what each of its requests used."""

    model: Model
    lanes: Lanes
    thread_id: str
    user_id: int | None
    kind: UsageRecord.Kind

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def context_tokens(self) -> int | None:
        return self.model.context_tokens

    async def prepare(self) -> None:
        await self.model.prepare()

    async def stream(self, request: Request) -> AsyncGenerator[Chunk, None]:
        began, written, reported = time.monotonic(), list[str](), Usage()
        try:
            async with aclosing(self.model.stream(request)) as chunks:
                async for chunk in chunks:
                    if isinstance(chunk, Delta):
                        written.append(chunk.text)
                    elif isinstance(chunk, Finish):
                        reported = chunk.usage
                    yield chunk
        finally:
            if estimated := reported == Usage():
                reported = estimates.of_request(request, "".join(written))
            if written or not estimated:  # A request that failed before its first token is free.
                await self._record(reported, estimated, time.monotonic() - began)

    async def _record(self, used: Usage, estimated: bool, seconds: float) -> None:
        record = UsageRecord(
            user_id=self.user_id,
            thread=self.thread_id,
            kind=self.kind,
            model=self.name,
            estimated=estimated,
            seconds=seconds,
        )
        try:
            await self.lanes.write(record_request, record, used)
        except (IntegrityError, *PASSING_FAULTS) as fault:
            logger.warning("A %s of thread %s is missing from usage: %s", self.kind, self.thread_id, fault)
