"""Where what is personal may go: into a thread that one person alone can read."""

from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from threads.models import Member, Thread
from threads.models.prepared import Prepared
from threads.users import UserId


def _only_member(thread: UUID) -> QuerySet[Member, UserId]:
    """Others could come through a group, even an empty one, a project, a link or a host's rule of access."""
    others = Member.objects.filter(thread=OuterRef("thread")).exclude(id=OuterRef("id"))
    colleagues = (
        Thread.objects.filter(id=OuterRef("thread"))
        .alias(person=F("project__members__user"))
        .filter(Q(person__lt=OuterRef("user")) | Q(person__gt=OuterRef("user")))
    )
    closed = [
        "parent",
        "groups",
        "project__groups",
        "link",
        *(["subject"] if hasattr(Thread, "subject") else []),
    ]
    unshared = {f"thread__{relation}": None for relation in closed}
    first = Member.objects.filter(thread=thread).order_by("user").values("id")[:1]
    alone = Member.objects.filter(~Exists(others), ~Exists(colleagues), id=first, **unshared)
    return alone.values_list("user", flat=True)


_sole_reader = Prepared(_only_member)


def sole_reader(thread_id: UUID) -> UserId | None:
    """None for a subagent's thread too, where nobody would see what is remembered."""
    return _sole_reader.first(thread_id)
