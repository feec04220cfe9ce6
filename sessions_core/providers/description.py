"""What a server tells about its model, asked for again when it is old."""

import asyncio
import time
from collections.abc import Awaitable
from http import HTTPStatus

from sessions_core.model import Loss
from sessions_core.providers import losses
from sessions_core.providers.connections import Connections
from sessions_core.providers.dialect import Dialect
from sessions_core.providers.faults import Fault
from sessions_core.providers.spec import ModelSpec
from sessions_core.providers.windows import window_in_force

FRESH_SECONDS = 5 * 60
DESCRIBE_SECONDS = 10
LOADING_SECONDS = 60
"""Ollama knows its window only once it has loaded the model."""


class Description:
    def __init__(self, spec: ModelSpec, connections: Connections) -> None:
        self._spec = spec
        self._connections = connections
        self._told: int | None = None
        self._in_force: int | None = None
        self._fresh_until: float | None = None
        self._failed = False

    @property
    def is_fresh(self) -> bool:
        return self._fresh_until is not None and time.monotonic() < self._fresh_until

    @property
    def window(self) -> int | None:
        """A setting beats what the model could take, but not what its server gives it."""
        if self._in_force:
            return min(self._in_force, self._spec.context_tokens or self._in_force)
        return self._spec.context_tokens or self._told

    @property
    def losses(self) -> list[Loss]:
        if self._in_force and self._in_force < (self._spec.context_tokens or 0):
            return [losses.smaller_window(self._spec, self._in_force)]
        is_unknown = self._failed and self._fresh_until is None and self._told is None
        return [losses.description(self._spec)] if is_unknown else []

    async def refresh(self, dialect: Dialect) -> None:
        """Many servers don't tell, and that is remembered. A fault that may pass is not."""
        settled = [await _is_settled(self._ask_server()), await _is_settled(self._ask_about_model(dialect))]
        self._failed = not all(settled)
        if not self._failed:
            self._fresh_until = time.monotonic() + FRESH_SECONDS

    async def _ask_server(self) -> None:
        if self._spec.base_url and self._spec.provider != "gemini":
            async with asyncio.timeout(LOADING_SECONDS):
                self._in_force = await window_in_force(self._connections.pool(self._spec), self._spec)

    async def _ask_about_model(self, dialect: Dialect) -> None:
        async with asyncio.timeout(DESCRIBE_SECONDS):
            self._told = await dialect.describe()


async def _is_settled(lookup: Awaitable[None]) -> bool:
    """Whether another try would end in the same way."""
    try:
        await lookup
    except Exception as error:
        fault = Fault.of(error)
        may_pass = fault.may_pass and fault.status != HTTPStatus.NOT_IMPLEMENTED
        return not (may_pass or fault.kind in ("connect_timeout", "silent"))
    return True
