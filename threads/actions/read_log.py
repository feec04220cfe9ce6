"""Keeps the log of what staff read."""

from collections.abc import Iterable
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser

from sessions_core.text import storable
from threads.log.transactions import writing
from threads.models import Member, Reading
from threads.users import name_of


def log_reads(reader: AbstractBaseUser, kind: Reading.Kind, thread_ids: Iterable[UUID]) -> None:
    """One entry for each of the threads that the reader is no member of."""
    ids = set(thread_ids)
    own = Member.objects.filter(user_id=reader.pk, thread_id__in=ids).values_list("thread_id", flat=True)
    if others := ids - set(own):
        with writing():
            Reading.objects.bulk_create(
                Reading(reader_id=reader.pk, username=name_of(reader), kind=kind, thread_id=thread_id)
                for thread_id in others
            )


def log_search(reader: AbstractBaseUser, words: str) -> None:
    with writing():
        Reading.objects.create(
            reader_id=reader.pk,
            username=name_of(reader),
            kind=Reading.Kind.SEARCH,
            words=storable(words)[:200],
        )
