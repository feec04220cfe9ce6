"""Prints the hardware, then each figure as it is measured. Exits with 1 if one misses its limit."""

import argparse
import os
import platform
import resource
import signal
import sys
from pathlib import Path

import psutil
from django.utils.module_loading import import_string

# By name, so that a scenario loads only what it needs.
SCENARIOS = {
    "streams": "streaming.streams",
    "first": "streaming.first",
    "fanout": "streaming.fanout",
    "idle": "idling.idle",
    "list": "listing.thread_list",
    "group": "large_group.large_group",
    "neighbours": "neighbours.neighbours",
    "knowledge": "knowledge.knowledge",
    "retrieval": "retrieval.retrieval",
    "code": "code.code",
    "start": "starting.start",
    "page": "page.page",
    "length": "lengths.length",
    "volume": "volume.volume",
    "cluster": "scaling.cluster",
    "saturation": "scaling.saturation",
}


def main():
    options = parse_options()
    allow_many_sockets()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Unwinds, so that no server is left running.
    print(hardware(), flush=True)
    missed = False
    for name in options.scenarios or SCENARIOS:
        print(f"\n{name}", flush=True)
        for figure in import_string(f"{__package__}.{SCENARIOS[name]}")(options):
            print(f"  {figure}", flush=True)
            missed |= figure.missed
    return int(missed)


def parse_options():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    add = parser.add_argument
    add("scenarios", nargs="*", metavar="scenario", help=f"any of {', '.join(SCENARIOS)} (all)")
    add("--streams", type=count, help="answers at once, for streams, cluster and saturation (their own)")
    add("--tabs", type=count, help="open tabs, for fanout (200) and idle (2,000)")
    add("--only", action="append", metavar="WORK", help="one kind of heavy work, for neighbours (all)")
    add("--messages", type=count, default=1_000_000, help="stored messages, for volume (1,000,000)")
    add(
        "--set",
        action="append",
        dest="sets",
        type=Path,
        metavar="FOLDER",
        help="in BEIR's format, for retrieval",
    )
    add(
        "--python",
        type=os.path.abspath,
        default=sys.executable,
        help="of the install that start measures (this one)",
    )
    options = parser.parse_intermixed_args()
    if unknown := [name for name in options.scenarios if name not in SCENARIOS]:
        parser.error(f"no scenario is called {unknown[0]}; choose from {', '.join(SCENARIOS)}")
    return options


def count(text):
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def allow_many_sockets():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 65536 if hard == resource.RLIM_INFINITY else hard
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def hardware():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (
        f"{next(names, platform.machine())}, {cores} cores, {psutil.virtual_memory().total / 2**30:.0f} GiB; "
        f"{platform.system()} {platform.release()}; Python {platform.python_version()}"
    )


if __name__ == "__main__":
    sys.exit(main())
