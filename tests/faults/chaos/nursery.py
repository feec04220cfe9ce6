"""Loads a site's code once, and forks a process for each `agentsite` command that it is asked for.

Imports, system checks and the list of static files are most of a start, and touch no stored data. So the
first two happen here, and the list is cut to one file. All the rest happens anew in each process.

Each line of the input is the JSON of an order, and gets a number in reply: `{"arguments", "log", "cold"}`
the new process's id, and `null` its exit status.
"""

import gc
import json
import os
import pkgutil
import signal
import sys
from importlib import import_module

import django

LIBRARIES = [
    "autobahn.twisted.websocket",
    "django.core.asgi",
    "django.core.management.commands.migrate",
    "django.core.management.commands.shell",
    "httpcore2",
    "openai.resources.chat",
    "openai.resources.models",
    "servestatic.compress",
    "twisted.internet.asyncioreactor",
    "twisted.internet.endpoints",
    "twisted.web.http",
    "uvloop",
]
NOT_LOADED = ("__main__", ".child", ".extraction.", ".local", ".migrations", ".testing")


def load():
    from django.core.checks import run_checks

    gc.disable()
    django.setup()
    run_checks()
    for name in LIBRARIES:
        import_module(name)
    for package in map(import_module, ("sessions_core", "threads")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not any(part in module.name for part in NOT_LOADED):
                import_module(module.name)
    static = import_module("agentsite.server.static_files")
    one_file = dict([static._sources().popitem()])
    static._sources = lambda: one_file
    gc.freeze()


def become(arguments, log, cold):
    os.setsid()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT), 1)
    os.dup2(1, 2)
    if cold:
        os.execv(sys.executable, [sys.executable, "-m", "agentsite", *arguments])
    sys.argv = ["agentsite", *arguments, *["--skip-checks"] * ("serve" in arguments)]
    import_module("agentsite.__main__").main()


def main():
    load()
    running = []
    for order in map(json.loads, sys.stdin):
        if order is None:
            print(os.waitstatus_to_exitcode(os.waitpid(running.pop(), 0)[1]), flush=True)
        elif pid := os.fork():
            running.append(pid)
            print(pid, flush=True)
        else:
            return become(**order)
    for pid in running:
        os.kill(pid, signal.SIGKILL)
    return None


if __name__ == "__main__":
    main()
