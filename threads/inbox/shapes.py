"""An item as its person sees it. It must come from `InboxItem.objects.shown()`."""

from typing import Any

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from sessions_core.agent.steps import unanswered
from threads.inbox.models import InboxItem, Kind
from threads.log.overlay import overlay
from threads.log.shapes import Shape, time_shape
from threads.models.json_types import OpenQuestion
from threads.users import name_of

RELATED = ["thread", "by", "approval"]
EXCERPT_CHARACTERS = {Kind.FINISHED: 300, Kind.MENTION: 2_000}


def role_of(item: Any) -> str | None:
    """None for an approver who is no member, and for a notice without a thread."""
    role: str | None = item.role
    return role


def headline(item: InboxItem) -> str:
    """One sentence, which quotes nothing of the thread but its title."""
    if item.kind == Kind.NOTICE:
        return item.text
    names = {"person": name_of(item.by) if item.by else _("Someone"), "title": _title(item) or _("Untitled")}
    if item.approval:
        return _("%(person)s asks for approval to run %(tool)s") % (names | {"tool": item.approval.tool})
    if "url" in (_question(item) or ()):
        return _("“%(title)s” needs you to sign in") % names
    sentences: dict[str, str] = {
        Kind.MENTION: _("%(person)s mentioned you in “%(title)s”"),
        Kind.QUESTION: _("“%(title)s” needs your answer"),
        Kind.APPROVAL: _("“%(title)s” needs your approval"),
        Kind.SHARED: _("%(person)s shared “%(title)s” with you"),
        Kind.FAILED: _("The answer in “%(title)s” failed"),
        Kind.FINISHED: _("“%(title)s” has finished"),
    }
    return sentences[item.kind] % names


def item_shape(item: InboxItem) -> Shape:
    question = _question(item)
    return {
        "id": item.pk,
        "kind": item.kind,
        "thread": item.thread_id,
        "role": role_of(item),
        "headline": headline(item),
        "by": name_of(item.by) if item.by else None,
        "message": item.message_id,
        "text": _text(item),
        "url": item.url or None,
        "question": question,
        "call": _call(item, question) if question and question["kind"] == "approval" else None,
        "agent": item.approval.agent if item.approval else None,
        "created_at": time_shape(item.created_at),
    }


def _title(item: InboxItem) -> str:
    return item.thread.title or item.thread.preview if item.thread and role_of(item) else ""


def _question(item: InboxItem) -> OpenQuestion | None:
    question = item.thread.question if item.thread else None
    return question if question and item.key == f"question:{question['id']}" else None


def _text(item: InboxItem) -> str:
    if item.approval:  # Whole, since what is cut off might change the decision.
        return item.approval.prompt.text if item.approval.prompt else ""
    if item.kind == Kind.FAILED and item.message and item.message.error:
        return item.message.error["detail"]
    if item.kind in EXCERPT_CHARACTERS and item.message:
        return Truncator(item.message.text).chars(EXCERPT_CHARACTERS[Kind(item.kind)])
    return ""


def _call(item: InboxItem, question: OpenQuestion) -> Shape | None:
    if item.approval:
        return {"name": item.approval.tool, "arguments": item.approval.arguments}
    calls = unanswered(overlay(item.message).parts) if item.message else []
    found = [call for call in calls if call["id"] == question["call"]]
    return {"name": found[0]["name"], "arguments": found[0]["arguments"]} if found else None
