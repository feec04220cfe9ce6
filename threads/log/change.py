"""Write, then show: a change is its rows and its events in one transaction, announced after the commit."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from threads.log import events
from threads.log.differences import Difference, difference
from threads.log.frames import Commit, Frame, committed, frame
from threads.log.overlay import overlay
from threads.log.pages import characters
from threads.log.shape_types import ThreadShape
from threads.log.shapes import SHOWN_FIELDS, lean_shape, message_shape, thread_shape, time_shape
from threads.log.transactions import writing
from threads.models import Event, Member, Message, Thread
from threads.models.ids import parse_id
from threads.models.prepared import Prepared
from threads.refusals import NotFound
from threads.search.indexing import index_messages, index_title
from threads.signals import question_closed
from threads.users import UserId

LISTED_FIELDS = {"title", "preview", "status", "agent", "model", "project", "active_at", "deleted_at"}
WHOLE_CHARACTERS = 25_000
"""A message up to this size also travels whole in its hint, which spares other than lean feeds a read."""

_locked = Prepared(lambda id: Thread.objects.select_for_update(no_key=True).filter(id=id))
_locked_at_once = Prepared(
    lambda id: Thread.objects.select_for_update(no_key=True, nowait=True).filter(id=id)
)
_OWN_FIELDS = [
    field.name
    for field in Member._meta.fields
    if field.name in ThreadShape.__annotations__.keys() - {"id", "active_at"}
]
_listing_members = Prepared(
    lambda thread: Member.objects.filter(thread=thread, active_at__isnull=False).values_list(
        "user", *_OWN_FIELDS
    )
)


class Change:
    """One transaction's work on one locked thread.

    Assign to the fields of `thread` freely: those that differ at the end are saved and announced.
    """

    def __init__(self, thread: Thread) -> None:
        self.thread = thread
        self.seq_before = thread.seq
        self.turn_ready = False
        self.relist = False
        self._before = self._fields()
        self._frames: list[Frame] = []
        self._stored = 0
        self._whole: list[Frame] = []
        self._tracked: dict[UUID, Message] = {}
        self._sidebar: list[tuple[UserId, Frame]] = []

    def emit(self, event: events.ThreadEvent) -> None:
        self.thread.seq += 1
        self._frames.append(event.frame(self.thread.id, self.thread.seq))

    def save(self, message: Message) -> None:
        """Store a message, and show what is new in it. A streaming one must have its overlay."""
        if message._state.adding:
            self.emit(events.MessageAdded(lean_shape(message)))
            in_row = True
        else:
            stored = self._tracked.pop(message.id, None) or overlay(Message.objects.get(id=message.id))
            changes = difference(stored, message)
            self.emit(events.MessageChanged(message.id, changes))
            in_row = "fields" in changes
        message.seq = self.thread.seq
        if characters(message) <= WHOLE_CHARACTERS:
            self._whole.append(events.MessageSaved(message_shape(message)).frame(self.thread.id, message.seq))
        if not in_row:
            self._store_events()
            return
        message.save()
        index_messages(self.thread, [message])

    def track(self, message: Message) -> Message:
        """Remember a message as it is stored, so that `save` need not read it again."""
        stored = self._tracked[message.id] = copy(message)
        stored.parts = [dict(part) for part in message.parts]
        return message

    def save_parts(self, answer_id: UUID, changes: Difference) -> None:
        """Add to a streaming answer, or amend its calls, without reading what it has."""
        self._tracked.pop(answer_id, None)
        self.emit(events.MessageChanged(answer_id, changes))
        self._store_events()

    def list_for(self, member: Member) -> None:
        if member.active_at:
            self._sidebar.append((member.user_id, self._entry(member)))

    def unlist(self, user_id: UserId) -> None:
        self._sidebar.append((user_id, frame("sidebar.removed", self.thread.id)))

    def _fields(self) -> dict[str, Any]:
        return {field.name: getattr(self.thread, field.attname) for field in Thread._meta.concrete_fields}

    def _changed(self) -> dict[str, Any]:
        return {name: value for name, value in self._fields().items() if value != self._before[name]}

    def _close(self) -> None:
        thread, changed = self.thread, self._changed()
        if "question" in changed and (question := self._before["question"]):
            question_closed.send(Change, change=self, question=question)
        if shown := {name: changed[name] for name in SHOWN_FIELDS if name in changed and name != "plan"}:
            if "wakes_at" in shown:
                shown["wakes_at"] = time_shape(thread.wakes_at)
            self.emit(events.ThreadUpdated(shown))
        if "plan" in changed:
            self.emit(events.PlanUpdated(thread.plan))
        if not (changed := self._changed()) and not self.relist and not self._sidebar:
            return
        thread.save(update_fields=changed)
        if "title" in changed:
            index_title(thread)
        self._store_events()
        if "active_at" in changed and not thread.parent_id:
            thread.members.update(active_at=thread.active_at)
        if self.relist or LISTED_FIELDS & changed.keys():
            self._list()
        frames = list(map(events.without_signatures, self._frames))
        commit = Commit(
            str(thread.id), thread.generation, frames, self._sidebar, self.turn_ready, self._whole
        )
        transaction.on_commit(partial(committed.send, Change, commit=commit))

    def _store_events(self) -> None:
        now = timezone.now()
        Event.objects.bulk_create(
            Event(thread=self.thread, seq=seq or 0, type=type, frame=text, created_at=now)
            for seq, type, text in self._frames[self._stored :]
        )
        self._stored = len(self._frames)

    def _list(self) -> None:
        """Members with the same role and marks share one frame, so a large group costs few."""
        entries: dict[tuple[Any, ...], Frame] = {}
        for row in _listing_members(self.thread.id):
            user_id, own = row[0], row[1:]
            if self.thread.deleted_at:
                self.unlist(user_id)
                continue
            if own not in entries:
                entries[own] = self._entry(
                    Member(thread=self.thread, **dict(zip(_OWN_FIELDS, own, strict=True)))
                )
            self._sidebar.append((user_id, entries[own]))

    def _entry(self, member: Member) -> Frame:
        return frame("sidebar.updated", self.thread.id, entry=thread_shape(member))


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
