"""How far one process goes, and what a second one costs."""

import asyncio
import sys
import tempfile
import time
from dataclasses import replace

from tests.benchmarks.figures import Figure
from tests.benchmarks.load import RAMP_SECONDS, stream, under_load, warm_up
from tests.benchmarks.meter import Meter
from tests.benchmarks.paced_model import HOLD, RATE
from tests.benchmarks.servers import paced_model, product, relay
from tests.benchmarks.tabs import opened
from tests.support.server import Site
from tests.support.services import Postgres, Redis

SHARE_OF_RELAY = 0.75
STOPS, STOP_MS = 5, 250


def saturation(options):
    """More is asked of both servers than they can give. Meanwhile some earlier answers are stopped."""
    count = options.streams or 400
    with paced_model() as model:
        bare = under_load(relay, model, count)
        with product(model, count + STOPS + 1) as server:
            warm_up(server)
            ours, stops = asyncio.run(_with_stops(server, count, Meter(server=server.pid, model=model.pid)))
    label, baseline = f"{count:,} streams", bare.tokens_a_second
    yield Figure(f"{label}, asked for", count * RATE, "tokens/s")
    yield Figure(
        f"{label}, delivered", ours.tokens_a_second, "tokens/s", baseline, least=SHARE_OF_RELAY * baseline
    )
    yield Figure(f"{label}, slowest of {STOPS} Stops", 1000 * max(stops), "ms", limit=STOP_MS)
    yield Figure(f"{label}, first prompt to last token", ours.meter.seconds, "s", bare.meter.seconds)
    yield Figure(f"{label}, p99 delay", ours.p99_ms, "ms", bare.p99_ms)
    for name in ("server", "model", "tabs"):
        yield Figure(
            f"{label}, CPU of the {name}", ours.meter.share(name), "% of a core", bare.meter.share(name)
        )
    yield from ours.faults(label)


async def _with_stops(server, count, meter):
    async def stop(tab, after):
        await asyncio.sleep(after)
        began = time.monotonic()
        await tab.socket.send_json({"type": "cancel", "thread": tab.thread})
        await tab.wait()
        return time.monotonic() - began

    async with opened(server, server.threads[: count + STOPS]) as tabs:
        speakers, stopped = tabs[:count], tabs[count:]
        for tab in stopped:
            await tab.ask(HOLD)
        await asyncio.sleep(1)
        stops = (stop(tab, RAMP_SECONDS + 2 * number) for number, tab in enumerate(stopped))
        return await asyncio.gather(stream(speakers, speakers, meter), asyncio.gather(*stops))


def cluster(options):
    """Every prompt goes to one process, and every viewer is on the other."""
    if reason := Postgres.missing() or Redis.missing():
        print(f"  skipped: {reason}", file=sys.stderr)
        return
    count = options.streams or 100
    with paced_model() as model, Postgres() as postgres, Redis() as redis:
        shared = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url, "AGENTSITE_SECRET_KEY": "benchmark"}
        with (
            product(model, count + 1, **shared) as prompted,
            tempfile.TemporaryDirectory() as folder,
            Site(folder, model, **shared) as second,
        ):
            watched = replace(prompted, port=second.port, pid=second.process.pid)
            processes = {
                "the prompted server": prompted.pid,
                "the watched server": watched.pid,
                "PostgreSQL": postgres.process.pid,
                "Redis": redis.process.pid,
            }
            warm_up(prompted)
            warm_up(watched)
            outcome = asyncio.run(_across(prompted, watched, count, Meter(**processes)))
    label = f"{count} streams across two processes"
    for name in processes:
        yield Figure(f"{label}, CPU per token of {name}", outcome.microseconds_per_token(name), "µs")
    yield Figure(f"{label}, p99 delay", outcome.p99_ms, "ms")
    yield from outcome.faults(label)


async def _across(prompted, watched, count, meter):
    threads = prompted.threads[:count]
    async with opened(prompted, threads) as speakers, opened(watched, threads) as viewers:
        for tab in speakers:
            await tab.socket.send_json({"type": "close", "thread": tab.thread})
        return await stream(speakers, viewers, meter)
