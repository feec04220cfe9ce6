"""Prompts a server, and sums up what its tabs received."""

import asyncio
import math
import time
from dataclasses import dataclass

from tests.benchmarks.figures import Figure
from tests.benchmarks.meter import Meter
from tests.benchmarks.tabs import Received, opened

TOKENS = 500
RAMP_SECONDS = 1
WARM_UP_TURNS = 10


@dataclass(frozen=True)
class Outcome:
    answers: list[Received]
    meter: Meter

    @property
    def tokens(self):
        return sum(len(answer.numbers) for answer in self.answers)

    @property
    def tokens_a_second(self):
        return self.tokens / self.meter.seconds

    @property
    def p99_ms(self):
        delays = sorted(delay for answer in self.answers for delay in answer.delays)
        return 1000 * delays[len(delays) * 99 // 100] if delays else math.inf

    def microseconds_per_token(self, process="server"):
        return 1e6 * self.meter.used[process] / self.tokens if self.tokens else math.inf

    def faults(self, label):
        failed = sum(not answer.finished for answer in self.answers)
        garbled = sum(answer.numbers != list(range(TOKENS)) for answer in self.answers)
        yield Figure(f"{label}, failed", failed, "turns", limit=0)
        yield Figure(f"{label}, with a token missing, repeated or out of order", garbled, "answers", limit=0)


async def stream(speakers, viewers, meter):
    """Each speaker prompts within `RAMP_SECONDS`; the meter runs until the last viewer has its answer."""
    with meter:
        began = time.monotonic()
        for index, tab in enumerate(speakers):
            await asyncio.sleep(began + RAMP_SECONDS * index / len(speakers) - time.monotonic())
            await tab.ask(TOKENS)
        await asyncio.gather(*(tab.wait() for tab in viewers))
    return Outcome([tab.take() for tab in viewers], meter)


async def short_turns(server, count):
    """When each was asked for and when its first token came. They run in the server's last thread."""
    times = []
    async with opened(server, server.threads[-1:]) as (tab,):
        for _ in range(count):
            asked_at = time.monotonic()
            await tab.ask(3)
            await tab.wait()
            answer = tab.take()
            assert answer.finished, "a turn failed on a server without load"
            times.append((asked_at, answer.first_at))
            await asyncio.sleep(0.1)
    return times


def warm_up(server):
    asyncio.run(short_turns(server, WARM_UP_TURNS))


def under_load(serving, model, streams, tabs_each=1):
    """The outcome of so many answers at once, on a new server that is warm."""

    async def run(server):
        async with opened(server, server.threads[:streams] * tabs_each) as tabs:
            return await stream(tabs[:streams], tabs, Meter(server=server.pid, model=model.pid))

    with serving(model, streams + 1) as server:
        warm_up(server)
        return asyncio.run(run(server))
