"""Moves the active branch within a thread's tree. These steps run inside another action's change.

The active branch always ends in a leaf. However far it moves, that takes a fixed number of queries.
"""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from sessions_core.parts import PlanEntry
from threads.actions import queue
from threads.log import events
from threads.log.change import Change
from threads.models import Message, Thread
from threads.models.ids import parse_id
from threads.refusals import NotFound

# `bulk_update` would send a CASE for every few hundred messages, all under the thread's lock.
NUMBER_UPWARDS = """
    UPDATE threads_message SET position = path.place FROM (
        WITH RECURSIVE climb (id, parent_id, place) AS (
            SELECT id, parent_id, CAST(%s AS integer) FROM threads_message WHERE id = %s
            UNION ALL
            SELECT above.id, above.parent_id, climb.place - 1
            FROM climb JOIN threads_message above ON above.id = climb.parent_id
            WHERE climb.place > %s
        )
        SELECT id, place FROM climb
    ) AS path WHERE threads_message.id = path.id
"""


class Node(NamedTuple):
    parent_id: UUID | None
    created_at: datetime
    left_seq: int | None


class Path(NamedTuple):
    """A way down from the root: the first `shared` messages of the active branch, then those in `rest`."""

    shared: int
    rest: list[UUID]


def named_message(thread: Thread, message_id: UUID | str) -> Message:
    missing = _("There is no such message.")
    if (message := thread.messages.filter(id=parse_id(message_id, missing)).first()) is None:
        raise NotFound(missing)
    return message


def versions_of(thread: Thread, message: Message) -> QuerySet[Message]:
    """The message and its siblings."""
    if message.parent_id:
        return Message.objects.filter(parent_id=message.parent_id)
    # `parent=None` would let SQLite start from that index, and visit the roots of every thread.
    return thread.messages.exclude(parent__isnull=False).exclude(status=Message.Status.QUEUED)


def version_of(thread: Thread, message: Message, version: int | None) -> Message:
    """With None, the message itself."""
    found = message if version is None else versions_of(thread, message).filter(version=version).last()
    if found is None:
        raise NotFound(_("That message has no such version."))
    return found


def path_through(thread: Thread, message: Message) -> Path:
    """Through a message that is off the active branch, to the leaf that was open last, or else the newest."""
    nodes = _off_branch(thread)
    leaf = max(_leaves(nodes, message.id), key=lambda id: (nodes[id].left_seq or 0, nodes[id].created_at, id))
    return _path_to(thread, nodes, leaf)


def make_way(change: Change, old: Message, new: Message) -> None:
    """End the active branch just before `old`, so that `new`, once placed, is its latest version."""
    queue.cancel_active(change)
    if old.position is None:
        _follow(change.thread, _path_to(change.thread, _off_branch(change.thread), old.parent_id))
    else:
        _cut(change.thread, old.position)
    new.version = new.versions = old.versions + 1
    versions_of(change.thread, old).update(versions=new.versions)
    _moved(change)


def path_to_newest(thread: Thread, message: Message) -> Path:
    """Through a message that is off the active branch, to the newest leaf below it. It needs no lock."""
    nodes = _off_branch(thread)
    newest = max(_leaves(nodes, message.id), key=lambda id: (nodes[id].created_at, id))
    return _path_to(thread, nodes, newest)


def activate(change: Change, message: Message, found: Path | None = None) -> None:
    """Make `path_to_newest` the active branch. One `found` before the lock was taken is used if it holds."""
    thread = change.thread
    queue.cancel_active(change)
    holds = found and message.id in found.rest and _still_holds(thread, found)
    _follow(thread, found if found and holds else path_to_newest(thread, message))
    _moved(change)


def plan_of(thread: Thread) -> list[PlanEntry]:
    """The last plan that was set on the active branch."""
    return thread.messages.branch().filter(plan__isnull=False).values_list("plan", flat=True).last() or []


def _off_branch(thread: Thread) -> dict[UUID, Node]:
    rows = thread.messages.filter(position=None).values_list("id", "parent_id", "created_at", "left_seq")
    return {row[0]: Node(*row[1:]) for row in rows}


def _leaves(nodes: dict[UUID, Node], top: UUID) -> list[UUID]:
    children = defaultdict(list)
    for id, node in nodes.items():
        children[node.parent_id].append(id)
    below = [top]
    for id in below:
        below.extend(children[id])
    return [id for id in below if not children[id]]


def _path_to(thread: Thread, nodes: dict[UUID, Node], last: UUID | None) -> Path:
    joint, climbed = last, []
    while joint and joint in nodes:
        climbed.append(joint)
        joint = nodes[joint].parent_id
    kept = thread.messages.filter(id=joint).values_list("position", flat=True).first() if joint else None
    return Path(0 if kept is None else kept + 1, climbed[::-1])


def _still_holds(thread: Thread, path: Path) -> bool:
    """Parents never change, so its two ends tell."""
    first = Message.objects.filter(id=path.rest[0], position=None)
    joint = first.filter(parent__position=path.shared - 1) if path.shared else first
    return joint.exists() and not Message.objects.filter(parent=path.rest[-1]).exists()


def _follow(thread: Thread, path: Path) -> None:
    start, rest = path
    _cut(thread, start)
    if rest:
        with connection.cursor() as cursor:
            cursor.execute(NUMBER_UPWARDS, [start + len(rest) - 1, rest[-1].hex, start])


def _cut(thread: Thread, position: int) -> None:
    thread.messages.filter(position__gte=position).update(position=None, left_seq=thread.seq)
    if thread.compaction and thread.compaction["position"] >= position:
        thread.compaction = None


def _moved(change: Change) -> None:
    """Give the thread what belongs to its new branch, and every viewer a new snapshot."""
    thread = change.thread
    thread.plan, thread.context = plan_of(thread), None
    summary = thread.summaries.filter(compacts=True).latest_on_branch()
    found = summary.as_compaction() if summary else None
    if found and not (thread.compaction and thread.compaction["position"] >= found["position"]):
        thread.compaction = found
    change.emit(events.BranchChanged())
