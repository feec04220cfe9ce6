"""The site's own tool. Its ledger is the outside world, which no rollback reaches."""

import asyncio
import os
import random
from pathlib import Path

from sessions_core.tools import Call, tool


def _note(*words):
    with Path(os.environ["CHAOS_LEDGER"]).open("a") as ledger:
        ledger.write(" ".join(map(str, (os.getpid(), *words))) + "\n")


@tool
async def do(deed: str, call: Call) -> str:
    """Do what can't be undone."""
    _note("began", call.id, deed)
    await asyncio.sleep(random.uniform(0.02, 0.1))
    _note("ended", call.id, deed)
    return f"Done: {deed}"
