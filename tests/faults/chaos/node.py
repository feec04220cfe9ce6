"""A server process that can be started without waiting for it, and signalled at any moment."""

import multiprocessing
import os
import sys
import time

from tests.support.client import wait_for

# Importing libraries is most of a start, and touches no data, so it is done once and then forked.
LIBRARIES = [
    "autobahn.twisted.websocket",
    "django.contrib.admin",
    "django.contrib.auth.hashers",
    "django.core.handlers.asgi",
    "django.core.management.commands.migrate",
    "django.db.backends.sqlite3.base",
    "django.test",
    "httpx2",
    "psycopg",
    "redis.asyncio",
    "twisted.internet.asyncioreactor",
    "twisted.internet.endpoints",
    "twisted.web.http",
    "yaml",
    __name__,
]
processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload(LIBRARIES)


class Node:
    def __init__(self, site):
        self.site = site
        self.process = self.launched_at = None
        self.fresh = False
        self.start_seconds = 60
        """The quickest start so far."""

    def launch(self):
        arguments = (self.site.folder, self.site.environment, self.site.port)
        self.process = processes.Process(target=_serve, args=arguments)
        self.process.start()
        self.launched_at, self.fresh = time.monotonic(), True

    def wait_healthy(self):
        wait_for(lambda: not self.process.is_alive() or self.site.health() == 200, "the server", 90)
        self.assert_alive()
        self.fresh = False
        self.start_seconds = min(self.start_seconds, time.monotonic() - self.launched_at)

    def assert_alive(self):
        assert self.process.is_alive(), f"the server ended by itself:\n{self.site.log[-4000:]}"

    def signal(self, number):
        os.kill(self.process.pid, number)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.join()

    def stop(self):
        """Sends SIGTERM, and returns the exit status."""
        self.process.terminate()
        self.process.join(60)
        status = self.process.exitcode
        self.kill()
        return status


def _serve(folder, environment, port):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with (folder / "server.log").open("a") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    sys.argv = ["agentsite", "serve", "--port", str(port)]
    from agentsite.__main__ import main

    main()
