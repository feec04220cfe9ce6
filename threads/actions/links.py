"""A thread's read-only link. It has at most one, and a revoked key never works again."""

from uuid import UUID

from threads.actions.access import Actor, acting
from threads.models import Link, Role


def create_link(thread_id: UUID | str, actor: Actor) -> Link:
    """Asking again gives the same link."""
    with acting(thread_id, actor, Role.OWNER) as change:
        return Link.objects.get_or_create(thread=change.thread)[0]


def revoke_link(thread_id: UUID | str, actor: Actor) -> None:
    with acting(thread_id, actor, Role.OWNER) as change:
        Link.objects.filter(thread=change.thread).delete()
