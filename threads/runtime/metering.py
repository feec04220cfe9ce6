"""Titles, summaries and compaction count for the person whom they are made for."""

import logging
import math
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass
from typing import Literal

from django.db import IntegrityError

from sessions_core.agent.window import BYTES_PER_TOKEN, estimate
from sessions_core.model import Chunk, Delta, Finish, Model, Request, Usage
from threads.runtime.lanes import PASSING_FAULTS, Lanes
from threads.signals import side_request_ended
from threads.users import UserId

logger = logging.getLogger(__name__)

Purpose = Literal["title", "summary", "compaction", "embedding"]


@dataclass(frozen=True, slots=True)
class SideRequest:
    thread_id: str | None
    user_id: UserId | None
    kind: Purpose
    model: str
    used: Usage
    estimated: bool
    seconds: float


@dataclass(frozen=True)
class MeteredModel:
    """A model that announces what each of its requests used."""

    model: Model
    lanes: Lanes
    thread_id: str
    user_id: UserId | None
    kind: Purpose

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
                reported = Usage(
                    estimate(request), math.ceil(len("".join(written).encode()) / BYTES_PER_TOKEN)
                )
            if written or not estimated:  # A request that failed before its first token is free.
                await self._record(reported, estimated, time.monotonic() - began)

    async def _record(self, used: Usage, estimated: bool, seconds: float) -> None:
        ended = SideRequest(self.thread_id, self.user_id, self.kind, self.name, used, estimated, seconds)
        try:
            await self.lanes.write(side_request_ended.send, MeteredModel, request=ended)
        except (IntegrityError, *PASSING_FAULTS) as fault:
            logger.warning("A %s of thread %s is missing from usage: %s", self.kind, self.thread_id, fault)
