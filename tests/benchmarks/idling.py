"""What tabs cost while nothing happens in them."""

import asyncio

from tests.benchmarks.figures import Figure
from tests.benchmarks.load import warm_up
from tests.benchmarks.meter import Meter, resident_bytes
from tests.benchmarks.servers import paced_model, product
from tests.benchmarks.tabs import opened

SETTLE_SECONDS = 3
WATCH_SECONDS = 24
"""Two whole rounds of the server's pings."""


def idle(options):
    """Each tab has a thread of its own open."""
    count = options.tabs or 2000
    with paced_model() as model, product(model, count) as server:
        warm_up(server)
        grown, meter, dropped = asyncio.run(_sit(server))
    yield Figure(f"{count:,} idle tabs, memory of each", grown / count / 1000, "KB", limit=100)
    yield Figure(f"{count:,} idle tabs, CPU in all", meter.share("server"), "% of a core", limit=5)
    yield Figure(f"{count:,} idle tabs, dropped", dropped, "tabs", limit=0)


async def _sit(server):
    before = resident_bytes(server.pid)
    async with opened(server, server.threads) as tabs:
        await asyncio.sleep(SETTLE_SECONDS)
        with Meter(server=server.pid) as meter:
            await asyncio.sleep(WATCH_SECONDS)
        return resident_bytes(server.pid) - before, meter, sum(tab.socket.closed for tab in tabs)
