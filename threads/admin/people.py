"""Names who has a thread. A group stands for its people, who may be thousands."""

from typing import TypeVar

from django.db.models import Prefetch, QuerySet

from threads.actions.groups import existing
from threads.models import Member, Thread, ThreadGroup

T = TypeVar("T", bound=Thread)


def with_people(threads: QuerySet[T]) -> QuerySet[T]:
    members = Member.objects.exclude(direct_role="", group_role__isnull=False).select_related("user")
    return threads.prefetch_related(
        Prefetch("members", members, to_attr="named_members"),
        Prefetch("groups", existing(ThreadGroup.objects.all())),
    )


def people_of(thread: Thread) -> str:
    """For a thread from `with_people`."""
    return ", ".join(map(str, [*thread.named_members, *thread.groups.all()]))  # type: ignore[attr-defined]
