"""Confines this process for good, and then tries each wall."""

import ctypes
import os
import resource
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sessions_core.sandbox.folder import Folder
from sessions_core.sandbox.orders import Limits, Order
from sessions_core.sandbox.places import readable

OPEN_FILES = 256
SPARE_TASKS = 1024
CAPABILITY_VERSION = 0x20080522


class Breach(Exception):
    """A wall is up, but doesn't hold."""


def confine(order: Order, folder: Folder) -> None:
    """Call it while the process has one thread. If it raises, run nothing."""
    # Imported late, since a system without libseccomp raises here, and that is a fault to report.
    from sessions_core.sandbox.system_calls import restrict_calls

    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")  # Short of memory, the kernel ends it first.
    _limit_resources(order["limits"])
    _restrict_files(order, folder)
    _drop_capabilities()
    restrict_calls()
    _prove(order["limits"], folder)


def _limit_resources(limits: Limits) -> None:
    # The kernel counts all of a user's tasks together. This only backs up the warden's count.
    tasks = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    for kind, wanted in {
        resource.RLIMIT_AS: limits.memory_bytes,
        resource.RLIMIT_FSIZE: limits.disk_bytes,
        resource.RLIMIT_NPROC: tasks + SPARE_TASKS,
        resource.RLIMIT_NOFILE: OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }.items():
        ceiling = resource.getrlimit(kind)[1]
        most = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(kind, (most, most))


def _restrict_files(order: Order, folder: Folder) -> None:
    from landlock import FSAccess as Access
    from landlock import LandlockError, Ruleset

    try:
        rules = Ruleset()
    except LandlockError as error:
        raise Breach("Landlock is not available. It takes Linux 5.13 or later, with Landlock on.") from error
    for path, whole in readable(order["libraries"], order["hidden"]):
        listing = Access.READ_DIR if path.is_dir() else Access(0)
        rules.allow(path, rules=listing | Access.READ_FILE if whole else listing)
    rules.allow(os.devnull, rules=Access.READ_FILE | Access.WRITE_FILE)
    special = Access.MAKE_SYM | Access.MAKE_FIFO | Access.MAKE_SOCK | Access.MAKE_CHAR | Access.MAKE_BLOCK
    rules.allow(folder.files, folder.scratch, rules=Access.all() & ~(special | Access.EXECUTE))
    rules.apply()


def _drop_capabilities() -> None:
    """Root keeps its number, and so can read a Python in its home, but none of its powers."""
    header, none = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    if ctypes.CDLL(None).capset(header, none):
        raise Breach("The process could not give up its capabilities.")


def _prove(limits: Limits, folder: Folder) -> None:
    attempts: dict[str, Callable[[], object]] = {
        "read a file outside its folder": folder.canary.read_bytes,
        "write a file outside its folder": lambda: folder.canary.write_bytes(b""),
        "make a link": lambda: (folder.scratch / "link").symlink_to(folder.canary),
        "open a socket": socket.socket,
        "signal another process": lambda: os.kill(os.getppid(), 0),
        "start a process": lambda: os.fork() or os._exit(0),
        "pass its limit on memory": lambda: bytes(limits.memory_bytes),
    }
    for deed, attempt in attempts.items():
        with suppress(PermissionError, MemoryError):
            attempt()
            raise Breach(f"Confined code could {deed}.")
