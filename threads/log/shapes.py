"""How stored things look from outside: the same in a frame, over REST and in an export."""

from datetime import UTC, datetime
from typing import Any

from sessions_core.parts import Part
from threads.log.shape_types import (
    LinkShape,
    MemberShape,
    MessageHead,
    MessageShape,
    ShownFields,
    SummaryShape,
    ThreadShape,
)
from threads.models import Member, Message, Rating, Summary, Thread
from threads.models.prepared import Prepared
from threads.users import name_of, username_at

Shape = dict[str, Any]
"""A body that one route builds for itself. Those that several share have types of their own."""

SHOWN_FIELDS = tuple(ShownFields.__annotations__)

_linked = Prepared(
    lambda thread: Thread.objects.filter(id=thread, link__isnull=False).values_list("link__signed_in")
)
_members = Prepared(
    lambda thread: (
        Member.objects.filter(thread=thread)
        .order_by("id")
        .values_list(username_at("user"), "role", "direct_role", "group_role")
    )
)
_ratings = Prepared(
    lambda thread, user: Rating.objects.filter(thread=thread, user=user).values_list("message_id", "thumb")
)


def time_shape(moment: datetime | None) -> str | None:
    return (
        moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z") if moment else None
    )


def shown_fields(thread: Thread) -> ShownFields:
    return {
        "title": thread.title,
        "preview": thread.preview,
        "status": thread.status,
        "notice": thread.notice,
        "plan": thread.plan,
        "question": thread.question,
        "wakes_at": time_shape(thread.wakes_at),
        "agent": thread.agent,
        "model": thread.model,
        "comparison": thread.comparison,
        "project": str(thread.project_id) if thread.project_id else None,
        "parent": str(thread.parent_id) if thread.parent_id else None,
        "origin": thread.origin,
        "context": thread.context,
        "compaction": thread.compaction,
        "allowed_tools": thread.allowed_tools,
    }


def thread_shape(member: Member) -> ThreadShape:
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


def member_shape(member: Member) -> MemberShape:
    return _member_shape(
        member.thread, name_of(member.user), member.role, member.direct_role, member.group_role
    )


def _member_shape(thread: Thread, name: object, role: str, direct: str, by_group: str | None) -> MemberShape:
    shape: MemberShape = {"username": str(name), "role": role}
    if role == by_group != direct:
        shape["from_group"] = True
    elif not direct and not thread.parent_id:
        shape["from_project"] = True
    if direct not in ("", role):
        shape["direct_role"] = direct
    return shape


def link_shape(thread: Thread) -> LinkShape:
    """What every member may know of the read-only link: never its key."""
    links = _linked(thread.id)
    return {"linked": bool(links), "link_signed_in": any(signed_in for (signed_in,) in links)}


def members_shape(thread: Thread) -> list[MemberShape]:
    return [_member_shape(thread, *row) for row in _members(thread.id)]


def part_shape(part: Part) -> Part:
    """A call's signature is for its provider alone."""
    shown = part.copy()
    if shown["type"] == "tool_call":
        shown.pop("signature", None)
    return shown


def message_shape(message: Message) -> MessageShape:
    return {**message_head(message), "text": message.text, "parts": list(map(part_shape, message.parts))}


def lean_shape(message: Message) -> Shape:
    """Without `text`, which its parts hold too."""
    return {**message_head(message), "parts": list(map(part_shape, message.parts))}


def message_head(message: Message) -> MessageHead:
    return {
        "id": str(message.id),
        "parent": str(message.parent_id) if message.parent_id else None,
        "position": message.position,
        "version": message.version,
        "versions": message.versions,
        "turn": str(message.turn_id) if message.turn_id else None,
        "role": message.role,
        "author": name_of(message.author) if message.author else None,
        "status": message.status,
        "mentions": message.mentions,
        "attachments": message.attachments,
        "note": bool(message.note),
        "steers": message.status == Message.Status.QUEUED and bool(message.turn and message.turn.steers),
        "error": message.error,
        "ending": message.ending,
        "output": message.output,
        "aside": message.aside,
        "model": message.model or None,
        "client_id": message.client_id or None,
        "created_at": time_shape(message.created_at),
    }


def ratings_shape(member: Member) -> dict[str, str]:
    """The member's own thumbs, by message."""
    return {str(message_id): thumb for message_id, thumb in _ratings(member.thread_id, member.user_id)}


def summary_shape(summary: Summary) -> SummaryShape:
    return {
        "text": summary.text,
        "through": str(summary.through_id),
        "created_at": time_shape(summary.created_at),
    }
