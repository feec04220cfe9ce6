"""Knows a conversation and its messages again after a move by our own zip, which gives them all new ids."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser

from sessions_core.parts import text_of
from threads.models import Message, Role, Thread
from threads.transfer.actions import Conversation, Node, message_id


class Lookalikes:
    """A person's threads from before an import, for conversations that no origin leads to."""

    def __init__(self, user: AbstractBaseUser) -> None:
        owned = Thread.objects.existing().filter(members__user_id=user.pk, members__role=Role.OWNER)
        rows = owned.filter(parent=None).values_list("created_at", "title", "id")
        self._ids = {(created_at, title): id for created_at, title, id in rows}

    def of(self, conversation: Conversation, first: Node) -> UUID | None:
        """The one that began at the same instant, with the same title and first message."""
        if not conversation.created_at or not (
            id := self._ids.get((conversation.created_at, conversation.title))
        ):
            return None
        roots = Message.objects.filter(
            thread_id=id, parent=None, created_at=first.created_at or conversation.created_at
        )
        return id if any(root.text == text_of(first.parts) for root in roots) else None


def ids_in(
    thread: Thread, conversation: Conversation, nodes: Sequence[Node], stored: set[UUID]
) -> dict[str, UUID]:
    """Each node's id: its own, or that of a stored message with its parent, role, time and text."""
    ids = {node.key: message_id(thread.id, node.key) for node in nodes}
    unclaimed = stored - set(ids.values())
    if not unclaimed or stored.issuperset(ids.values()):
        return ids
    alike: defaultdict[object, list[UUID]] = defaultdict(list)
    settled = thread.messages.exclude(status__in=[Message.Status.QUEUED, Message.Status.STREAMING])
    for message in settled.order_by("version").iterator(500):
        if message.id in unclaimed:
            time = _own_time(message.created_at, thread.created_at)
            alike[message.parent_id, message.role, time, message.text].append(message.id)
    for node in nodes:
        parent = None if node.parent is None else ids[node.parent]
        time = _own_time(node.created_at, conversation.created_at)
        if ids[node.key] not in stored and (
            found := alike.get((parent, node.role, time, text_of(node.parts)))
        ):
            ids[node.key] = found.pop(0)
    return ids


def _own_time(time: datetime | None, began: datetime | None) -> datetime | None:
    """In a conversation without dates every message has the time of the import, which says nothing."""
    return None if time == began else time
