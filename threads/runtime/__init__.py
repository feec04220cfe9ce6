"""This process's part in running turns. There is one `Runtime`, on the server's event loop."""

from django.db import transaction
from django.utils.translation import gettext as _

from threads.refusals import Unavailable
from threads.runtime.catalog import ModelCatalog
from threads.runtime.chores import Chore
from threads.runtime.core import Runtime

__all__ = ["Runtime", "current", "disk_shortage", "start", "stop", "wake_on_commit"]

_current: Runtime | None = None


async def start(models: ModelCatalog | None = None) -> Runtime:
    global _current
    if _current is None:
        _current = Runtime(models or ModelCatalog())
        await _current.start()
    return _current


async def stop(grace_seconds: float) -> None:
    """Start no more turns, give running ones the grace, and hand the rest to the next process."""
    global _current
    if _current is not None:
        await _current.stop(grace_seconds)
        _current = None


def current() -> Runtime:
    if _current is None:
        raise Unavailable(_("The server is starting or stopping. Try again in a moment."))
    return _current


def disk_shortage() -> str:
    """What has no room, in words for the operator. Empty if all is well, or no runtime runs here."""
    return _current.disk.cause if _current else ""


def wake_on_commit(kind: type[Chore]) -> None:
    """A hint that a chore has work. Where no runtime hears it, any process's next tick finds that work."""
    transaction.on_commit(lambda: _current.wake(kind) if _current else None)
