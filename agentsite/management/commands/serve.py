import contextlib
import os
import resource
import socket
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.checks import run_checks
from django.core.management.base import BaseCommand, CommandError, CommandParser, SystemCheckError
from django.db import connection

from agentsite import metrics, schema
from agentsite.accounts import first_run
from agentsite.server.garbage_collection import long_lived_imports
from agentsite.server.workers import supervise
from threads.conf import conf

EVERY_INTERFACE = {"0.0.0.0", "::", ""}


class Command(BaseCommand):
    help = "Migrates, then serves the site until SIGTERM or Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000, help="the port to listen on (8000)")
        parser.add_argument("--workers", type=int, default=1, help="processes (1); more need REDIS_URL")

    def check(self, *args: Any, **options: Any) -> None:
        """Tells the first mistake in one line."""
        try:
            super().check(*args, **options)
        except SystemCheckError:
            mistake = next(found for found in run_checks() if found.is_serious() and not found.is_silenced())
            raise CommandError(f"{mistake.msg} {mistake.hint or ''}".strip()) from None

    def handle(self, *, host: str, port: int, workers: int, **options: Any) -> None:
        _check_tools()
        if workers < 1:
            raise CommandError("--workers must be 1 or more.")
        if workers > 1 and not conf.REDIS_URL:
            raise CommandError(
                "More than one worker needs REDIS_URL, so that they hear of each other's events."
            )
        listener = _listen(host, port)
        _allow_many_sockets()
        schema.bring_up_to_date()
        greeting = _greeting(host, listener.getsockname()[1])
        connection.close()
        if host not in EVERY_INTERFACE:
            settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, _in_url(host)]

        def greet() -> None:
            self.stdout.write(greeting)
            self.stdout.flush()

        if workers > 1:
            greet()
            with metrics.shared_between_workers():
                supervise(listener, workers, settings.ALLOWED_HOSTS)
            return
        # Importing these installs a reactor and collects the static files, which `--help` should not do.
        with long_lived_imports():
            from agentsite.asgi import application
            from agentsite.server.daphne_server import Server

        Server(application, listener, on_ready=greet).run()


def _check_tools() -> None:
    for module in conf.AGENTSITE_TOOL_MODULES:
        try:
            import_module(module)
        except ImportError as error:
            raise CommandError(f"AGENTSITE_TOOL_MODULES: can't import {module}: {error}.") from None


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise CommandError(f"--port must be from 0 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "No such host"
        raise CommandError(
            f"Can't listen on {_in_url(host)}:{port}: {cause}. Choose another --port or --host."
        ) from None
    # Connections inherit this. A token is a small write that should leave at once.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _allow_many_sockets() -> None:
    """Each tab holds a file descriptor, and the usual soft limit is 1,024 or less."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 65536 if hard == resource.RLIM_INFINITY else hard
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _greeting(host: str, port: int) -> str:
    local = f"http://{'localhost' if host in EVERY_INTERFACE else _in_url(host)}:{port}"
    origin = settings.CSRF_TRUSTED_ORIGINS[0] if conf.AGENTSITE_URL else local
    lines = [
        f"agentsite is at {conf.AGENTSITE_URL or local}/",
        f"Its data is in {settings.AGENTSITE_DATA_DIR}",
    ]
    if host in EVERY_INTERFACE and not conf.AGENTSITE_URL:
        lines.append("To let other machines in, set AGENTSITE_URL to the address that they will use.")
    if first_run.is_pending():
        lines += ["", "Open this link to create the first admin:", f"  {origin}{first_run.link_path()}", ""]
    return "\n".join(lines)


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
