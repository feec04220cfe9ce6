"""What a token costs and how long it takes, beside the relay under the same load."""

import asyncio
from statistics import median

from tests.benchmarks.figures import Figure
from tests.benchmarks.load import short_turns, under_load, warm_up
from tests.benchmarks.servers import paced_model, product, relay

CPU_RATIO = 1.5
DELAY_MARGIN_MS = 100
FIRST_TOKEN_MARGIN_MS = 40


def streams(options):
    for count in [options.streams] if options.streams else [100, 20]:
        with paced_model() as model:
            bare, ours = (under_load(serving, model, count) for serving in (relay, product))
        label = f"{count} streams"
        yield _cost(f"{label}, CPU per token", ours, bare)
        yield Figure(f"{label}, p99 delay", ours.p99_ms, "ms", bare.p99_ms, bare.p99_ms + DELAY_MARGIN_MS)
        yield from ours.faults(label)


def fanout(options):
    count = options.tabs or 200
    with paced_model() as model:
        bare, ours = (under_load(serving, model, 1, tabs_each=count) for serving in (relay, product))
    label = f"one stream in {count} tabs"
    yield _cost(f"{label}, CPU per delivered token", ours, bare)
    yield Figure(f"{label}, p99 delay", ours.p99_ms, "ms", bare.p99_ms)
    yield from ours.faults(label)


def first(options):
    def median_ms(serving):
        with paced_model() as model, serving(model, 1) as server:
            warm_up(server)
            return 1000 * median(came - asked for asked, came in asyncio.run(short_turns(server, 31)))

    bare, ours = median_ms(relay), median_ms(product)
    yield Figure("prompt to first token, median", ours, "ms", bare, bare + FIRST_TOKEN_MARGIN_MS)


def _cost(name, ours, bare):
    baseline = bare.microseconds_per_token()
    return Figure(name, ours.microseconds_per_token(), "µs", baseline, CPU_RATIO * baseline)
