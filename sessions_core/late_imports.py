"""Imports what is slow to load at its first use, while the process serves."""

import asyncio
import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from types import ModuleType

_one_at_a_time = threading.RLock()


async def import_in_thread(name: str) -> ModuleType:
    return await asyncio.to_thread(import_alone, name)


@cache
def import_alone(name: str) -> ModuleType:
    with loading_alone():
        return import_module(name)


@contextmanager
def loading_alone() -> Iterator[None]:
    """Pauses the garbage collector, as some packages parse their own source when they load.

    Before Python 3.11.8, `ast.parse` raises `SystemError` if a collection lets another thread parse.
    """
    with _one_at_a_time:
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            yield
        finally:
            if was_collecting:
                gc.enable()
