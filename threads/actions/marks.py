"""What each member notes about a thread for themselves. No other member learns of it."""

from typing import TypedDict, Unpack
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser

from threads.actions.access import acting
from threads.log.change import Change
from threads.models import Member, Role
from threads.models.prepared import Prepared
from threads.signals import thread_read
from threads.users import UserId

_up_to_date = Prepared(
    lambda thread: Member.objects.filter(thread=thread, unread=False).values_list("id", "user")
)


class Marks(TypedDict, total=False):
    pinned: bool
    archived: bool
    unread: bool


def set_marks(thread_id: UUID | str, user: AbstractBaseUser, **marks: Unpack[Marks]) -> Member:
    """The user's tabs get the entry even if nothing changed: one of them may not have had it."""
    with acting(thread_id, user, Role.VIEWER) as change:
        member = change.thread.members.get(user_id=user.pk)
        if changed := {name: value for name, value in marks.items() if getattr(member, name) != value}:
            for name, value in changed.items():
                setattr(member, name, value)
            if changed.get("unread"):
                member.read_seq = change.thread.seq
            member.save(update_fields=[*changed, "read_seq"])
        if marks.get("unread") is False:
            thread_read.send(Member, member=member)
        change.list_for(member)
        return member


def mark_unread(change: Change, author_id: UserId | None = None) -> None:
    """For every member but the author. A subagent's thread is in no list, and so has no marks."""
    if change.thread.parent_id:
        return
    if readers := [id for id, user_id in _up_to_date(change.thread.id) if user_id != author_id]:
        Member.objects.filter(id__in=readers).update(read_seq=change.seq_before, unread=True)
        change.relist = True
