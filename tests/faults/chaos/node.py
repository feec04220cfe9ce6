"""A server process that can be started without waiting for it, and signalled at any moment."""

import json
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil

from tests.support.client import wait_for


def lives(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Node:
    """A context manager. Signals reach the server alone, so that its children have to end by themselves."""

    def __init__(self, site):
        self.site = site
        self.process = self.launched_at = None
        self.fresh = self._cold = False
        self.start_seconds = 1
        """Of the latest start from the nursery."""
        self.orphans = []
        """The children that the server had, each time that it ended."""

    def __enter__(self):
        self._nursery = subprocess.Popen(
            [sys.executable, "-m", "tests.faults.chaos.nursery"],
            cwd=self.site.folder,
            env=self.site.environment | {"DJANGO_SETTINGS_MODULE": "agentsite.settings"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        return self

    def __exit__(self, *error):
        self._nursery.communicate()
        for orphan in filter(lives, self.orphans):
            orphan.kill()

    def launch(self, cold=False):
        """A cold start imports everything itself."""
        arguments = ["serve", "--port", str(self.site.port)]
        self.process = psutil.Process(
            self._order({"arguments": arguments, "log": "server.log", "cold": cold})
        )
        self.launched_at, self.fresh, self._cold = time.monotonic(), True, cold

    def evaluate(self, code):
        """Runs it in `agentsite shell`, and returns the JSON that it printed last."""
        output = self.site.folder / "shell.log"
        output.write_text("")
        self._order({"arguments": ["shell", "--no-imports", "-c", code], "log": output.name, "cold": False})
        assert self._order(None) == 0, output.read_text()
        return json.loads(output.read_text().splitlines()[-1])

    def wait_healthy(self):
        if self.fresh:
            wait_for(lambda: not lives(self.process) or self.site.health() == 200, "the server", 120)
            self.fresh = False
            if not self._cold:
                self.start_seconds = min(time.monotonic() - self.launched_at, 2 * self.start_seconds)
        self.assert_alive()

    def assert_alive(self):
        assert lives(self.process), f"the server ended by itself:\n{self.site.log[-4000:]}"

    def end(self, number, at_that_moment=set):
        """Returns the exit status, and what `at_that_moment` gave just before the signal."""
        self.orphans += self.process.children(recursive=True)
        found = at_that_moment()
        self.process.send_signal(number)
        if number != signal.SIGKILL:
            wait_for(lambda: not lives(self.process), "the server to end", 60)
        return self._order(None), found

    def _order(self, order):
        print(json.dumps(order), file=self._nursery.stdin, flush=True)
        return int(self._nursery.stdout.readline())
