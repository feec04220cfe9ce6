"""How stored things look from outside: the same in a frame, over REST and in an export."""

from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from threads.models import Member, Message, Summary, Thread

Shape = dict[str, Any]

SHOWN_FIELDS = (
    "title",
    "preview",
    "status",
    "notice",
    "plan",
    "question",
    "agent",
    "project",
    "parent",
    "context",
    "compaction",
    "allowed_tools",
)
"""The fields of a thread that a snapshot holds and events keep current."""


def time_shape(moment: datetime | None) -> str | None:
    return (
        moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z") if moment else None
    )


def shown_fields(thread: Thread) -> Shape:
    values = {name: thread.serializable_value(name) for name in SHOWN_FIELDS}
    return {name: str(value) if isinstance(value, UUID) else value for name, value in values.items()}


def thread_shape(member: Member) -> Shape:
    """A thread as one of its members sees it."""
    thread = member.thread
    return {
        "id": str(thread.id),
        "seq": thread.seq,
        **shown_fields(thread),
        "role": member.role,
        "pinned": member.pinned,
        "archived": member.archived,
        "unread": member.unread,
        "created_at": time_shape(thread.created_at),
        "active_at": time_shape(thread.active_at),
    }


def member_shape(member: Member) -> Shape:
    shape: Shape = {"username": member.user.get_username(), "role": member.role}
    if not member.direct_role and not member.thread.parent_id:
        shape["from_project"] = True
    if member.direct_role not in ("", member.role):
        shape["direct_role"] = member.direct_role
    return shape


def link_shape(thread: Thread) -> Shape:
    """What every member may know of the read-only link: never its key."""
    return {"linked": Thread.objects.filter(id=thread.id, link__isnull=False).exists()}


def members_shape(thread: Thread) -> list[Shape]:
    return [member_shape(member) for member in thread.members.select_related("user").order_by("id")]


def message_shape(message: Message) -> Shape:
    return {
        "id": str(message.id),
        "parent": str(message.parent_id) if message.parent_id else None,
        "position": message.position,
        "version": message.version,
        "versions": message.versions,
        "turn": str(message.turn_id) if message.turn_id else None,
        "role": message.role,
        "author": message.author.get_username() if message.author else None,
        "status": message.status,
        "text": message.text,
        "parts": [{name: part[name] for name in part if name != "signature"} for part in message.parts],
        "mentions": message.mentions,
        "attachments": message.attachments,
        "steers": message.status == Message.Status.QUEUED and bool(message.turn and message.turn.steers),
        "error": message.error,
        "ending": message.ending,
        "model": message.model or None,
        "client_id": message.client_id or None,
        "created_at": time_shape(message.created_at),
    }


def ratings_shape(member: Member) -> dict[str, str]:
    """The member's own thumbs, by message."""
    ratings = member.thread.ratings.filter(user_id=member.user_id)
    return {str(message_id): thumb for message_id, thumb in ratings.values_list("message_id", "thumb")}


def summary_shape(summary: Summary) -> Shape:
    return {
        "text": summary.text,
        "through": str(summary.through_id),
        "created_at": time_shape(summary.created_at),
    }
