"""The inside of the chores' children."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress

from django.db import DatabaseError
from django.utils.translation import gettext as _

from threads import disk
from threads.knowledge.indexing.queue import ClaimLost, Due, in_turn, release, to_embed, to_read, to_scan
from threads.knowledge.indexing.reading import read
from threads.knowledge.indexing.vectors import Vectors
from threads.knowledge.models import Document, Stage
from threads.log.transactions import as_guest

logger = logging.getLogger(__name__)

SHIFT_SECONDS = 30
"""Then the child ends, so that an import which waits for its seat in the pool gets it."""


def read_waiting() -> None:
    _work(to_read, read)


def scan_waiting() -> None:
    _work(to_scan, read)


def embed_waiting() -> None:
    _work(to_embed, Vectors().add)


def _work(due: Due, step: Callable[[Document], None]) -> None:
    until = time.monotonic() + SHIFT_SECONDS
    with as_guest():
        for document in in_turn(due):
            with suppress(ClaimLost):
                _attempt(step, document)
            if time.monotonic() > until:
                break


def _attempt(step: Callable[[Document], None], document: Document) -> None:
    try:
        step(document)
    except (ClaimLost, DatabaseError):
        raise
    except Exception as error:
        if disk.is_full(error):
            raise
        logger.exception("The file %s could not be indexed", document.id)
        release(
            document, stage=Stage.FAILED, note=_("It could not be indexed. The server’s log has the cause.")
        )
