"""What a token costs and how long it takes, beside the relay under the same load."""

import asyncio
from statistics import median

from tests.benchmarks.figures import Figure
from tests.benchmarks.load import short_turns, under_load, warm_up
from tests.benchmarks.servers import paced_model, product, relay

FEW_STREAMS = 20
FEW_LIMITS, MANY_LIMITS = (1.6, 15), (1, 50)
"""CPU as a multiple of the relay's, and ms of delay beyond its. With few streams, delay counts for more."""
FANOUT_CPU_RATIO = 0.4
FIRST_TOKEN_MARGIN_MS = 10


def streams(options):
    for count in [options.streams] if options.streams else [100, 20]:
        with paced_model() as model:
            bare, ours = (under_load(serving, model, count) for serving in (relay, product))
        label = f"{count} streams"
        ratio, margin = FEW_LIMITS if count <= FEW_STREAMS else MANY_LIMITS
        yield _cost(f"{label}, CPU per token", ours, bare, ratio)
        yield Figure(f"{label}, p99 delay", ours.p99_ms, "ms", bare.p99_ms, bare.p99_ms + margin)
        yield from ours.faults(label)


def fanout(options):
    count = options.tabs or 200
    with paced_model() as model:
        bare, ours = (under_load(serving, model, 1, tabs_each=count) for serving in (relay, product))
    label = f"one stream in {count} tabs"
    yield _cost(f"{label}, CPU per delivered token", ours, bare, FANOUT_CPU_RATIO)
    yield Figure(f"{label}, p99 delay", ours.p99_ms, "ms", bare.p99_ms)
    yield from ours.faults(label)


def first(options):
    def median_ms(serving):
        with paced_model() as model, serving(model, 1) as server:
            warm_up(server)
            return 1000 * median(came - asked for asked, came in asyncio.run(short_turns(server, 31)))

    bare, ours = median_ms(relay), median_ms(product)
    yield Figure("prompt to first token, median", ours, "ms", bare, bare + FIRST_TOKEN_MARGIN_MS)


def _cost(name, ours, bare, ratio):
    baseline = bare.microseconds_per_token()
    return Figure(name, ours.microseconds_per_token(), "µs", baseline, ratio * baseline)
