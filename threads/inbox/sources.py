"""What makes an item, and what ends it. Each of these runs in the transaction of its cause, if any."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib.auth import get_user_model
from django.utils import timezone

from threads.hooks import TurnEnd
from threads.inbox import approvals, items
from threads.inbox.models import NEWS, InboxItem, Kind
from threads.log.change import Change
from threads.log.transactions import writing
from threads.models import Member, Message, Role, Thread
from threads.models.json_types import OpenQuestion
from threads.runtime.lanes import PASSING_FAULTS
from threads.users import UserId

UNFINISHED = ("cancelled", "interrupted")
HOLD = timedelta(seconds=2)
"""Time for a tab that shows a thread to mark it read, so that work that was watched never shows."""


def turn_ended(end: TurnEnd) -> None:
    thread, user_id = end.change.thread, end.turn.user_id
    if end.reason is None:
        if (question := thread.question) and not approvals.ask_group(end, question):
            about = {"thread_id": thread.id, "message_id": end.answer.id}
            items.add(_asked(thread, user_id), Kind(question["kind"]), f"question:{question['id']}", **about)
    elif user_id is not None and not thread.parent_id and (end.answer.error or end.reason not in UNFINISHED):
        about = {"thread_id": thread.id, "message_id": end.answer.id}
        kind = Kind.FAILED if end.answer.error else Kind.FINISHED
        items.add([user_id], kind, f"work:{thread.id}", held=True, **about)


def _asked(thread: Thread, user_id: UserId | None) -> list[UserId]:
    """Any editor may answer, but only one is called for: who began the turn, or failing that the owners."""
    if user_id is not None and thread.members.filter(user_id=user_id).exclude(role=Role.VIEWER).exists():
        return [user_id]
    return list(
        thread.members.filter(direct_role=Role.OWNER).values_list("user_id", flat=True)[: items.BATCH]
    )


def question_closed(change: Change, question: OpenQuestion, **signal: Any) -> None:
    items.remove(InboxItem.objects.filter(thread=change.thread, key=f"question:{question['id']}"))
    if "approvers" in question:
        approvals.withdraw(question)


def people_mentioned(change: Change, message: Message, user_ids: Iterable[UserId], **signal: Any) -> None:
    others = [user_id for user_id in user_ids if user_id != message.author_id]
    about = {"thread_id": change.thread.id, "message_id": message.id, "by_id": message.author_id}
    items.add(others, Kind.MENTION, f"mention:{message.id}", **about)


def thread_shared(thread: Thread, user_ids: Iterable[UserId], by: object, **signal: Any) -> None:
    by_id = by.pk if isinstance(by, get_user_model()) else None
    others = [user_id for user_id in user_ids if user_id != by_id]
    items.add(others, Kind.SHARED, f"shared:{thread.id}", thread_id=thread.id, by_id=by_id)


def thread_read(member: Member, **signal: Any) -> None:
    items.remove(InboxItem.objects.filter(thread=member.thread_id, user=member.user_id, kind__in=NEWS))


def answer_fetched(user_id: UserId, thread_id: UUID, message_ids: Collection[UUID], **signal: Any) -> None:
    """Its sender is reading, so this locks only if there is an item, and a fault doesn't fail the read."""
    work = InboxItem.objects.filter(user_id=user_id, key=f"work:{thread_id}", message__in=message_ids)
    if work.exists():
        with suppress(*PASSING_FAULTS), writing():
            items.remove(work)


def release_held() -> bool:
    """Show one batch of the work that nobody has come to see. False when none is left."""
    due = InboxItem.objects.filter(held=True, created_at__lte=timezone.now() - HOLD)
    if not (found := dict(due.values_list("id", "user_id")[: items.BATCH])):
        return False
    with writing():
        due.filter(id__in=found).update(held=False)
        items.tell(found.values())
    return True


def prune() -> bool:
    """Delete one batch of the items whose people have left the thread. False when none is left."""
    about_threads = InboxItem.objects.filter(thread__isnull=False, approval=None)
    left = about_threads.annotated().filter(role=None)  # type: ignore[misc]
    if not (ids := list(left.values_list("id", flat=True)[: items.BATCH])):
        return False
    with writing():
        InboxItem.objects.filter(id__in=ids).delete()
    return True
