"""A model behind HTTP. Whatever holds for every provider happens here."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from sessions_core.model import Chunk, Delta, Request
from sessions_core.providers import calls, fitting, wording
from sessions_core.providers.connections import Connections
from sessions_core.providers.dialect import Dialect, Feature
from sessions_core.providers.faults import RETRIES, Fault
from sessions_core.providers.sieve import Sieve
from sessions_core.providers.spec import ModelSpec

DESCRIBE_SECONDS = 3


class RemoteModel:
    """Tries again only while nothing has been passed on, so two attempts' texts are never joined."""

    def __init__(self, spec: ModelSpec, connections: Connections) -> None:
        self._spec = spec
        self._connections = connections
        self._dialect: Dialect | None = None
        self._preparing: asyncio.Task[Dialect] | None = None
        self._described = False
        self._window: int | None = None
        self._refused: set[Feature] = set()

    @property
    def name(self) -> str:
        return str(self._spec)

    @property
    def context_tokens(self) -> int | None:
        return self._spec.context_tokens or self._window

    async def warm(self) -> None:
        await self._prepared()

    async def list_models(self) -> list[str]:
        dialect = await self._prepared()
        try:
            return sorted(await dialect.list_models())
        except Exception as error:
            fault = Fault.of(error)
        raise wording.explain(fault, self._spec)

    async def aclose(self) -> None:
        if self._preparing:
            await asyncio.gather(self._preparing, return_exceptions=True)

    async def stream(self, request: Request) -> AsyncGenerator[Chunk, None]:
        dialect = await self._prepared()
        retries = 0
        while True:
            sieve, spoke, refused = Sieve(), False, frozenset(self._refused)
            fault = Fault("cut")
            try:
                async with aclosing(dialect.attempt(_fitted(request, refused), refused)) as chunks:
                    async for chunk in chunks:
                        if isinstance(chunk, Delta):
                            for delta in sieve.feed(chunk):
                                spoke = True
                                yield delta
                        else:
                            for delta in sieve.end():
                                yield delta
                            yield replace(chunk, calls=calls.finished(chunk.calls))
                            return
            except Exception as error:
                fault = Fault.of(error)
            if spoke:
                break
            if fault.refused_features - refused:
                self._refused |= fault.refused_features
            elif fault.may_be_about_images and _has_only_earlier_images(request):
                request = fitting.without_images(request)
            elif fault.may_pass and retries < RETRIES:
                retries += 1
                pause = fault.pause_before(retries)
                yield wording.retry_notice(fault, retries, pause)
                await asyncio.sleep(pause)
            else:
                break
        for delta in sieve.end():
            yield delta
        # Raised outside the handler, so that no traceback carries the SDK's error, which may hold the key.
        raise wording.explain(fault, self._spec)

    async def _prepared(self) -> Dialect:
        if self._dialect and self._described:
            return self._dialect
        if self._preparing is None or self._preparing.done():
            self._preparing = asyncio.create_task(self._prepare())
        return await asyncio.shield(self._preparing)

    async def _prepare(self) -> Dialect:
        self._dialect = self._dialect or await self._connections.dialect(self._spec)
        try:
            async with asyncio.timeout(DESCRIBE_SECONDS):
                self._window = await self._dialect.describe()
            self._described = True
        except Exception as error:
            # Many servers don't tell. One that is down may, once it is up.
            self._described = Fault.of(error).kind != "unreachable"
        return self._dialect


def _fitted(request: Request, refused: frozenset[Feature]) -> Request:
    if "tools" in refused:
        request = fitting.without_tools(request)
    if "temperature" in refused:
        request = replace(request, temperature=None)
    if "repeated_roles" in refused:
        request = fitting.with_alternating_roles(request)
    return request


def _has_only_earlier_images(request: Request) -> bool:
    return fitting.has_images(request) and not fitting.asks_about_an_image(request)
