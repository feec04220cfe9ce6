"""Sites that hold a history before they start, and how requests to them are timed."""

import json
import time
from pathlib import Path
from statistics import median

import psutil

from tests.support.client import Client, wait_for

WARMING, ROUNDS = 3, 21

_SEED = """
import json, pathlib, sys
sys.path.insert(0, {root!r})
from agentsite import schema
from tests.benchmarks.seeding import seed
schema.bring_up_to_date()
seed(json.loads(pathlib.Path("people.json").read_text()))
"""


def stock(site, people):
    """Takes the lengths of each person's threads, by name. Gives a client for each, and the bytes stored."""
    (site.folder / "people.json").write_text(json.dumps(people))
    made = site.run("shell", "--no-imports", "-c", _SEED.format(root=str(Path(__file__).parents[2])))
    assert made.returncode == 0, made.stderr
    report = json.loads(made.stdout.splitlines()[-1])
    clients = {name: Client(site.port, name, None, token) for name, token in report["tokens"].items()}
    return clients, report["bytes"]


def settle(*sites):
    """A server goes on loading libraries after it has begun to answer."""
    servers = [psutil.Process(site.process.pid) for site in sites]
    wait_for(lambda: all(server.cpu_percent(1.5) < 10 for server in servers), "the servers to rest", 120)


def milliseconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - start) * 1000


def medians(measure, *subjects):
    """The subjects take turns, so that whatever else the machine does slows them alike."""
    rounds = [[measure(subject) for subject in subjects] for _ in range(WARMING + ROUNDS)]
    return [median(times) for times in zip(*rounds[WARMING:], strict=True)]
