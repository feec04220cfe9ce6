"""How far one process goes, and what a second one costs."""

import asyncio
import sys
import tempfile
from dataclasses import replace

from tests.benchmarks.figures import Figure
from tests.benchmarks.load import stream, under_load, warm_up
from tests.benchmarks.meter import Meter
from tests.benchmarks.paced_model import RATE
from tests.benchmarks.servers import paced_model, product
from tests.benchmarks.tabs import opened
from tests.support.server import Site
from tests.support.services import Postgres, Redis


def saturation(options):
    """Past saturation answers may slow down, so only failures have a limit."""
    for count in [options.streams] if options.streams else [200, 400, 800]:
        with paced_model() as model:
            outcome = under_load(product, model, count)
        label, meter = f"{count:,} streams", outcome.meter
        # The baseline is what the model would send if every answer began at once and none had to wait.
        yield Figure(f"{label}, delivered", outcome.tokens / meter.seconds, "tokens/s", count * RATE)
        yield Figure(f"{label}, first prompt to last token", meter.seconds, "s")
        yield Figure(f"{label}, p99 delay", outcome.p99_ms, "ms")
        for name in ("server", "model", "tabs"):
            yield Figure(f"{label}, CPU of the {name}", meter.share(name), "% of a core")
        yield from outcome.faults(label)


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
