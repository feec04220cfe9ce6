"""What this process measures. Nothing here is called for each token."""

import json

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from threads.log.events import TurnFinished
from threads.log.frames import Commit

REGISTRY = CollectorRegistry()

WAITS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300)
COMMITS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 5)


def _gauge(name: str, meaning: str) -> Gauge:
    return Gauge(f"agentsite_{name}", meaning, registry=REGISTRY, multiprocess_mode="livesum")


def _histogram(name: str, meaning: str, buckets: tuple[float, ...]) -> Histogram:
    return Histogram(f"agentsite_{name}_seconds", meaning, registry=REGISTRY, buckets=buckets)


sessions = _gauge("sessions", "Live sessions.")
leases = _gauge("leases", "Holds on live sessions.")
turns_running = _gauge("turns_running", "Turns that are running.")
disk_full = _gauge("disk_full", "Workers that have no room to store anything.")
turns_finished = Counter("agentsite_turns_finished", "Turns that ended.", ["reason"], registry=REGISTRY)
queue_wait = _histogram("queue_wait", "From a turn's creation until a process claims it.", WAITS)
first_token = _histogram("first_token", "From a turn's claim until its first token is stored.", WAITS)
commit_time = _histogram("commit", "How long a batch of tokens takes to store.", COMMITS)


def count_finished(commit: Commit) -> None:
    """Only the process that ends a turn hears its commit, so each turn is counted once."""
    for frame in commit.frames:
        if frame.type == TurnFinished.type:
            turns_finished.labels(json.loads(frame.text)["reason"]).inc()
