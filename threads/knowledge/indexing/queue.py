"""Which document is next. The database is the queue, so any process goes on where a killed one stopped."""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any
from uuid import uuid4

from django.db.models import Q
from django.utils import timezone

from threads.knowledge.models import Document, DocumentQuerySet, Stage
from threads.log.transactions import writing

LEASE = timedelta(seconds=15)
WANTED = Q(project__isnull=False) | Q(attachment__isnull=False)

Due = Callable[[datetime], DocumentQuerySet]


class ClaimLost(Exception):
    """The document was deleted, or another process has taken it over."""


def to_read(now: datetime) -> DocumentQuerySet:
    return Document.objects.filter(WANTED, stage=Stage.WAITING, busy_until__lte=now)


def to_scan(now: datetime) -> DocumentQuerySet:
    return Document.objects.filter(WANTED, stage=Stage.SCANNED, busy_until__lte=now)


def to_embed(now: datetime) -> DocumentQuerySet:
    return Document.objects.without_vectors().filter(WANTED, busy_until__lte=now)


def in_turn(due: Due) -> Iterator[Document]:
    """Claims each person's smallest document, again and again."""
    while people := list(due(timezone.now()).values_list("author", flat=True).distinct()):
        random.shuffle(people)
        for person in people:
            theirs = due(timezone.now()).filter(author=person)
            if (document := theirs.order_by("size", "id").first()) and claim(document):
                yield document


def claim(document: Document) -> bool:
    document.claim, now = uuid4(), timezone.now()
    with writing():
        free = Document.objects.filter(
            id=document.id, stage=document.stage, unpacked=document.unpacked, busy_until__lte=now
        )
        return bool(free.update(claim=document.claim, busy_until=now + LEASE))


@contextmanager
def holding_claim(document: Document, **fields: Any) -> Iterator[None]:
    """A transaction that stores these fields, and renews the claim unless they end it."""
    with writing():
        held = Document.objects.filter(WANTED, id=document.id, claim=document.claim)
        if not held.update(**{"busy_until": timezone.now() + LEASE, **fields}):
            raise ClaimLost
        yield


def renew(document: Document) -> None:
    with holding_claim(document):
        pass


def release(document: Document, **fields: Any) -> None:
    with holding_claim(document, **{"busy_until": timezone.now(), **fields}):
        pass
