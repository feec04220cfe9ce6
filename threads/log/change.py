"""Write, then show: a change is its rows and its events in one transaction, announced after the commit."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from threads.log import events
from threads.log.frames import Commit, Frame, committed, frame
from threads.log.shapes import SHOWN_FIELDS, message_shape, thread_shape
from threads.log.transactions import writing
from threads.models import Event, Member, Message, Thread
from threads.models.ids import parse_id
from threads.models.prepared import Prepared
from threads.refusals import NotFound
from threads.search.indexing import index_messages, index_title
from threads.users import UserId

LISTED_FIELDS = {"title", "preview", "status", "agent", "project", "active_at", "deleted_at"}

_locked = Prepared(lambda id: Thread.objects.select_for_update(no_key=True).filter(id=id))
_locked_at_once = Prepared(
    lambda id: Thread.objects.select_for_update(no_key=True, nowait=True).filter(id=id)
)
_listing_members = Prepared(lambda thread: Member.objects.filter(thread=thread, active_at__isnull=False))


class Change:
    """One transaction's work on one locked thread.

    Assign to the fields of `thread` freely: those that differ at the end are saved and announced.
    """

    def __init__(self, thread: Thread) -> None:
        self.thread = thread
        self.turn_ready = False
        self.relist = False
        self._before = self._fields()
        self._frames: list[Frame] = []
        self._sidebar: list[tuple[UserId, Frame]] = []

    def emit(self, event: events.ThreadEvent) -> None:
        self.thread.seq += 1
        self._frames.append(event.frame(self.thread.id, self.thread.seq))

    def save(self, message: Message) -> None:
        """Store a new or changed message and show it whole. A streaming one must have its overlay."""
        self.emit(events.MessageSaved(message_shape(message)))
        message.seq = self.thread.seq
        message.save()
        index_messages(self.thread, [message])

    def list_for(self, member: Member) -> None:
        if member.active_at:
            hint = frame("sidebar.updated", self.thread.id, entry=thread_shape(member))
            self._sidebar.append((member.user_id, hint))

    def unlist(self, user_id: UserId) -> None:
        self._sidebar.append((user_id, frame("sidebar.removed", self.thread.id)))

    def _fields(self) -> dict[str, Any]:
        return {field.name: getattr(self.thread, field.attname) for field in Thread._meta.concrete_fields}

    def _changed(self) -> dict[str, Any]:
        return {name: value for name, value in self._fields().items() if value != self._before[name]}

    def _close(self) -> None:
        thread, changed = self.thread, self._changed()
        if shown := {name: changed[name] for name in SHOWN_FIELDS if name in changed and name != "plan"}:
            self.emit(events.ThreadUpdated(shown))
        if "plan" in changed:
            self.emit(events.PlanUpdated(thread.plan))
        if not (changed := self._changed()) and not self.relist and not self._sidebar:
            return
        thread.save(update_fields=changed)
        if "title" in changed:
            index_title(thread)
        now = timezone.now()
        Event.objects.bulk_create(
            Event(thread=thread, seq=seq or 0, type=type, frame=text, created_at=now)
            for seq, type, text in self._frames
        )
        if "active_at" in changed and not thread.parent_id:
            thread.members.update(active_at=thread.active_at)
        if self.relist or LISTED_FIELDS & changed.keys():
            self._list()
        commit = Commit(str(thread.id), thread.generation, self._frames, self._sidebar, self.turn_ready)
        transaction.on_commit(partial(committed.send, Change, commit=commit))

    def _list(self) -> None:
        for member in _listing_members(self.thread.id):
            member.thread = self.thread
            if self.thread.deleted_at:
                self.unlist(member.user_id)
            else:
                self.list_for(member)


@contextmanager
def changing(thread_id: UUID | str, *, wait: bool = True, deleted_too: bool = False) -> Iterator[Change]:
    """Lock a thread and change it. With `wait=False`, a lock held elsewhere raises `OperationalError`."""
    with writing():
        thread = (_locked if wait else _locked_at_once).first(parse_id(thread_id))
        if thread is None or (thread.deleted_at and not deleted_too):
            raise NotFound
        change = Change(thread)
        yield change
        change._close()
