"""Several server processes on one listening socket."""

import logging
import multiprocessing
import os
import signal
import socket
import threading
import time
from importlib import import_module
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from agentsite.server.garbage_collection import long_lived_imports

logger = logging.getLogger(__name__)

RESTART_PAUSE_SECONDS = 1


def supervise(listener: socket.socket, count: int, hosts: list[str]) -> None:
    """Keeps `count` workers running until SIGTERM or SIGINT, then waits while they drain."""
    told_to_stop: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda number, _frame: told_to_stop.append(number))

    def start() -> BaseProcess:
        worker = multiprocessing.get_context("spawn").Process(target=_work, args=(listener, hosts))
        worker.start()
        return worker

    workers = [start() for _ in range(count)]
    while not told_to_stop:
        for index, worker in enumerate(workers):
            if not worker.is_alive():
                logger.warning("Worker %s ended with status %s; replacing it", worker.pid, worker.exitcode)
                workers[index] = start()
        time.sleep(RESTART_PAUSE_SECONDS)
    listener.close()
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join()


def _work(listener: socket.socket, hosts: list[str]) -> None:
    # Imported here, because only a worker has a use for the application and the reactor.
    with long_lived_imports():
        from django.conf import settings

        from agentsite.asgi import application
        from agentsite.server.daphne_server import Server

        import_module(settings.ROOT_URLCONF)  # Or the first request would wait for it.

    settings.ALLOWED_HOSTS = hosts
    threading.Thread(target=_stop_when_orphaned, daemon=True).start()
    Server(application, listener, on_ready=lambda: logger.info("Worker %s is ready", os.getpid())).run()


def _stop_when_orphaned() -> None:
    """A worker that outlived a killed supervisor would keep the port from the next one."""
    if supervisor := multiprocessing.parent_process():
        wait([supervisor.sentinel])
        os.kill(os.getpid(), signal.SIGTERM)
