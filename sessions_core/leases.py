"""Ref counting for things that are slow to load and shared while anyone holds them."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Generic, TypeVar

from sessions_core.tasks import Background, detach

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Closed(Exception):
    """The process is shutting down, and loads nothing more."""


@dataclass(eq=False, slots=True)
class _Entry(Generic[V]):
    loading: asyncio.Task[V]
    refs: int = 0
    unloading: asyncio.Task[None] | None = None


class Leases(Generic[K, V]):
    """Overlapping leases on a key share one load, and the last release unloads.

    A key's next load waits for its last unload, so at most one value of a key is alive.
    """

    def __init__(self, load: Callable[[K], Awaitable[V]], unload: Callable[[V], Awaitable[None]]) -> None:
        self._load = load
        self._unload = unload
        self._live: dict[K, _Entry[V]] = {}
        self._leaving: dict[K, asyncio.Task[None]] = {}
        self._unloads = Background()
        self._closed = False

    @asynccontextmanager
    async def lease(self, key: K) -> AsyncIterator[V]:
        if self._closed:
            raise Closed
        entry = self._live.get(key)
        if entry is None or _failed(entry.loading):
            entry = self._live[key] = _Entry(detach(self._load_after(key, self._leaving.get(key))))
        entry.refs += 1
        try:
            value = await asyncio.shield(entry.loading)
            if self._closed:
                raise Closed
        except BaseException:
            self._release(key, entry)
            raise
        try:
            yield value
        finally:
            if unloading := self._release(key, entry):
                await asyncio.shield(unloading)

    def held(self) -> list[tuple[V, int]]:
        """Each loaded value with its ref count. Safe to call from another thread."""
        entries = list(self._live.values())
        return [(entry.loading.result(), entry.refs) for entry in entries if _loaded(entry.loading)]

    def evict(self, key: K, matches: Callable[[V], bool]) -> None:
        """Unload a value that is no longer usable. Its holders' releases stay harmless."""
        if (entry := self._live.get(key)) and _loaded(entry.loading) and matches(entry.loading.result()):
            self._retire(key, entry)

    async def close(self, seconds: float) -> list[K]:
        """Refuse new leases, unload everything side by side, and return the keys that took too long."""
        self._closed = True
        for key, entry in list(self._live.items()):
            self._retire(key, entry)
        await self._unloads.wait(seconds)
        return list(self._leaving)

    def _release(self, key: K, entry: _Entry[V]) -> asyncio.Task[None] | None:
        entry.refs -= 1
        if entry.refs == 0 and self._live.get(key) is entry:
            self._retire(key, entry)
        return entry.unloading if entry.refs == 0 else None

    def _retire(self, key: K, entry: _Entry[V]) -> None:
        del self._live[key]
        entry.unloading = self._leaving[key] = self._unloads.start(self._unload_entry(key, entry))

    async def _load_after(self, key: K, unloading: asyncio.Task[None] | None) -> V:
        if unloading:
            await asyncio.wait([unloading])
        entry = self._live.get(key)
        if entry is None or entry.loading is not asyncio.current_task():
            raise Closed  # Retired before it began: by shutdown, or because every waiter has left.
        return await self._load(key)

    async def _unload_entry(self, key: K, entry: _Entry[V]) -> None:
        try:
            with suppress(Exception):  # Its waiters have been told.
                await entry.loading
            if _loaded(entry.loading):
                await self._unload(entry.loading.result())
        finally:
            if self._leaving.get(key) is entry.unloading:
                del self._leaving[key]


def _loaded(loading: asyncio.Task[V]) -> bool:
    return loading.done() and not _failed(loading)


def _failed(loading: asyncio.Task[V]) -> bool:
    return loading.done() and (loading.cancelled() or loading.exception() is not None)
