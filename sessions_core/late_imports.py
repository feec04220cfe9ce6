"""Imports what is slow to load at its first use, while the process serves."""

import asyncio
import gc
import threading
from functools import cache
from importlib import import_module
from types import ModuleType

_one_at_a_time = threading.Lock()


async def import_in_thread(name: str) -> ModuleType:
    return await asyncio.to_thread(import_alone, name)


@cache
def import_alone(name: str) -> ModuleType:
    """With the garbage collector paused, as some packages parse their own source when they load.

    Before Python 3.11.8, `ast.parse` raises `SystemError` if a collection lets another thread parse.
    """
    with _one_at_a_time:
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return import_module(name)
        finally:
            if was_collecting:
                gc.enable()
