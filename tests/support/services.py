"""A throwaway PostgreSQL and Redis, run from the system's own programs on free local ports.

Both are context managers with `url`, `start`, `stop`, `kill`, `restart` and `signal`.
"""

import contextlib
import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import psutil

from tests.support.client import wait_for


def _find(program):
    """Debian keeps PostgreSQL's programs off the path, in a folder for each version."""
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return shutil.which(program, path=os.pathsep.join([*map(str, versions), *os.get_exec_path()]))


class Service:
    program = package = stop_signal = None

    @classmethod
    def missing(cls):
        """Why it can't run here, or None if it can."""
        if not _find(cls.program):
            return f"`{cls.program}` is not installed (Debian's package is {cls.package})"
        return None

    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        self.folder = Path(tempfile.mkdtemp(prefix=f"agentsite-{self.program}-"))
        self.process = None
        self._as_user = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            self._as_user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def start(self):
        """Returns once it answers. Its data and its port are the same at every start."""
        if not self.running:
            with (self.folder / "log").open("a") as log:
                command = [_find(self.program), *self._arguments()]
                self.process = subprocess.Popen(
                    command, cwd=self.folder, stdout=log, stderr=log, **self._as_user
                )
            wait_for(lambda: not self.running or self._answers(), self.program, 60)
            assert self.running, f"{self.program} ended:\n{self.log}"
        return self

    def stop(self):
        """An orderly end, which cuts every client off."""
        if self.running:
            self.signal(signal.SIGCONT)
            self.process.send_signal(self.stop_signal)
            self.process.wait(60)

    def kill(self):
        if self.running:
            self.signal(signal.SIGSTOP)
            children = psutil.Process(self.process.pid).children()
            self.signal(signal.SIGKILL)
            self.process.wait()
            wait_for(lambda: not any(map(_lives, children)), f"the children of {self.program} to end")

    def restart(self):
        self.stop()
        return self.start()

    def signal(self, number):
        """Reaches its children too, so SIGSTOP freezes it whole and SIGCONT thaws it."""
        parent = psutil.Process(self.process.pid)
        for process in [parent, *parent.children()]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.send_signal(number)


class Postgres(Service):
    """Never syncs to disk, which only a power cut would reveal."""

    program, package, stop_signal = "postgres", "postgresql", signal.SIGINT

    def __init__(self):
        super().__init__()
        self.url = f"postgres://agentsite@127.0.0.1:{self.port}/postgres"
        self._numbers = itertools.count(1)
        options = ["--username=agentsite", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
        made = subprocess.run(
            [_find("initdb"), *options, "data"],
            cwd=self.folder,
            capture_output=True,
            text=True,
            **self._as_user,
        )
        assert made.returncode == 0, made.stderr

    def new_database(self):
        """The URL of an empty one."""
        name = f"site{next(self._numbers)}"
        subprocess.run([_find("psql"), "-qX", self.url, "-c", f"CREATE DATABASE {name}"], check=True)
        return f"{self.url.rpartition('/')[0]}/{name}"

    def _arguments(self):
        settings = {
            "port": self.port,
            "listen_addresses": "127.0.0.1",
            "unix_socket_directories": "",
            "max_connections": 200,
            "fsync": "off",
            "full_page_writes": "off",
            "jit": "off",
        }
        return ["-D", "data", *(f"--{name}={value}" for name, value in settings.items())]

    def _answers(self):
        return subprocess.run([_find("pg_isready"), "-q", "-d", self.url]).returncode == 0


class Redis(Service):
    program, package, stop_signal = "redis-server", "redis-server", signal.SIGTERM

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def _arguments(self):
        return ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]

    def _answers(self):
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 1) as link:
            link.sendall(b"PING\r\n")
            return link.recv(16).startswith(b"+PONG")
        return False


def _lives(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
