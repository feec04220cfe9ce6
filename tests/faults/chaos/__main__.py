import argparse
import multiprocessing
import os
import secrets
import signal
import sys
import tempfile
import time
import traceback
from contextlib import ExitStack, closing, suppress
from multiprocessing.connection import wait
from pathlib import Path

import django

from tests.faults.chaos.audit import Report
from tests.support.services import Postgres, Redis


def main():
    options = parse_options()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Unwinds, so that no server is left running.
    print(f"seed {options.seed}", flush=True)
    total, began = Report(), time.monotonic()
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        for report in reports(start_sites(stack, options)):
            total.add(report)
            for problem in report.problems:
                print(f"PROBLEM: {problem[:4000]}")
            progress = f"{total.kills} of {options.kills} kills audited in {time.monotonic() - began:.0f} s"
            print(f"{progress}, {len(total.problems)} problems", flush=True)
    print(total)
    if total.unexercised:
        print(f"PROBLEM: no kill landed during {', '.join(total.unexercised)}")
    return int(bool(total.problems or total.unexercised or total.kills < options.kills))


def parse_options():
    parser = argparse.ArgumentParser(prog="make chaos", description="Break servers at random, under load.")
    add = parser.add_argument
    add("--kills", type=int, default=20, help="how many times to kill -9, at least (default: 20)")
    add("--sites", type=int, default=1, help="separate sites that share the kills, side by side (default: 1)")
    add("--seed", type=int, default=secrets.randbelow(10**6), help="repeats a run's faults")
    add("--postgresql", action="store_true", help="one process on PostgreSQL, in place of SQLite")
    add("--cluster", action="store_true", help="two processes on PostgreSQL and Redis")
    options = parser.parse_args()
    if not 1 <= options.sites <= options.kills:
        parser.error("--sites must be at least 1, and --kills at least as many")
    options.postgresql |= options.cluster
    if reason := (options.postgresql and Postgres.missing()) or (options.cluster and Redis.missing()):
        parser.error(reason)
    return options


def start_sites(stack, options):
    """Each is driven by a process of its own. Returns the pipes on which they report."""
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="agentsite-chaos-")))
    postgres = stack.enter_context(Postgres()) if options.postgresql else None
    pipes = []
    for number in range(options.sites):
        shared = {"DATABASE_URL": postgres.new_database()} if postgres else {}
        if options.cluster:
            shared["REDIS_URL"] = stack.enter_context(Redis()).url
        kills = len(range(number, options.kills, options.sites))
        ours, theirs = multiprocessing.Pipe(duplex=False)
        arguments = (theirs, kills, folder / str(number), f"{options.seed} {number}", shared)
        driver = multiprocessing.get_context("fork").Process(target=drive, args=arguments)
        driver.start()
        stack.callback(driver.join)
        stack.callback(driver.terminate)
        theirs.close()
        pipes.append(ours)
    return pipes


def drive(pipe, kills, *site):
    from tests.faults.chaos.run import Run

    os.setpgrp()  # Ctrl-C reaches it once, through its parent.
    try:
        with closing(Run(*site).rounds(kills)) as rounds:
            for report in rounds:
                pipe.send(report)
    except KeyboardInterrupt:
        pass
    except Exception:
        pipe.send(Report(problems=[traceback.format_exc()]))


def reports(pipes):
    while pipes:
        for pipe in wait(pipes):
            try:
                yield pipe.recv()
            except EOFError:
                pipes.remove(pipe)


if __name__ == "__main__":
    sys.exit(main())
