"""Whether a thread is one person's alone."""

from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from threads.models import Member, Thread
from threads.models.prepared import Prepared
from threads.users import UserId


def alone(thread: object, user: object) -> QuerySet[Thread, UUID | None]:
    """The thread's parent, as one row, if this one level is the user's alone. Else no row."""
    this = Thread.objects.filter(id=OuterRef("id"))
    members = Member.objects.filter(thread=OuterRef("id"))
    in_project = Q(project__members__user__lt=user) | Q(project__members__user__gt=user)
    found = Thread.objects.filter(
        Exists(members.filter(user=user)),
        ~Exists(members.exclude(user=user)),
        ~Exists(this.filter(in_project)),
        id=thread,
        groups=None,
        project__groups=None,
        link=None,
        **({"subject": None} if hasattr(Thread, "subject") else {}),
    )
    return found.values_list("parent_id", flat=True)


_parent_if_alone = Prepared(alone)


def is_private_to(thread_id: UUID, user_id: UserId | None) -> bool:
    """Nobody else can read it, and nobody can come to without this person sharing it. One query a level.

    Others could come through a group, even an empty one, a project, a link or a host's rule of access.
    """
    if not (found := _parent_if_alone(thread_id, user_id)):
        return False
    return found[0] is None or is_private_to(found[0], user_id)
