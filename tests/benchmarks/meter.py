"""What processes use, together with their children."""

import time
from contextlib import suppress

import psutil


def _with_children(pid):
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def resident_bytes(pid):
    return sum(process.memory_info().rss for process in _with_children(pid))


def cpu_seconds(pid):
    """Children that have ended count too: PostgreSQL has one for each connection."""
    total = 0
    for process in _with_children(pid):
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total


class Meter:
    """After its block, `used` has the CPU seconds of each named process, and of this one as "tabs"."""

    def __init__(self, **pids):
        self._pids = pids

    def __enter__(self):
        self._before, self._began = self._read(), time.monotonic()
        return self

    def __exit__(self, *error):
        self.seconds = time.monotonic() - self._began
        self.used = {name: used - self._before[name] for name, used in self._read().items()}

    def share(self, name):
        """In percent of one core."""
        return 100 * self.used[name] / self.seconds

    def _read(self):
        return {"tabs": time.process_time()} | {name: cpu_seconds(pid) for name, pid in self._pids.items()}
