"""A copy of one of a thread's branches, as a new thread of one's own.

The copy grows in short transactions while it is marked as deleted: nobody sees it until it is whole, and
`purge_deleted` clears it away if this process dies first.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any
from uuid import UUID

import orjson
from django.contrib.auth.base_user import AbstractBaseUser
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from sessions_core.agent.steps import result_of, unanswered
from threads.actions import tree
from threads.actions.access import membership
from threads.actions.offers import if_offered
from threads.actions.purging import KEEP_DELETED
from threads.log.change import Change, changing
from threads.log.overlay import overlay
from threads.log.transactions import reading, writing
from threads.models import Agent, Member, Message, Role, Thread
from threads.models.agent import DEFAULT_AGENT
from threads.models.json_types import Compaction, Origin
from threads.models.thread import TITLE_LENGTH
from threads.refusals import Conflict, NotFound, Unavailable
from threads.search.indexing import index_messages, index_title

BATCH = 50
BATCH_BYTES = 400_000
CARRIED = (
    "role",
    "author_id",
    "note",
    "status",
    "mentions",
    "attachments",
    "plan",
    "error",
    "ending",
    "output",
    "aside",
    "model",
    "created_at",
    "zone",
)
LEFT_BEHIND = frozenset({"child", "approved_by"})
"""Of a tool call: what only holds in the thread where it was made."""


@dataclass(frozen=True, slots=True)
class Source:
    """A branch at one moment. Only its last message can still change, so only that one is held whole."""

    thread: Thread
    earlier: list[UUID]
    last: Message | None

    def batches(self) -> Iterator[list[Message]]:
        for start in range(0, len(self.earlier), BATCH):
            ids = self.earlier[start : start + BATCH]
            if len(found := Message.objects.in_bulk(ids)) < len(ids):
                raise NotFound
            batch, size = list[Message](), 0
            for id in ids:
                batch.append(found[id])
                if (size := size + len(orjson.dumps(found[id].parts))) >= BATCH_BYTES or id == ids[-1]:
                    yield batch
                    batch, size = [], 0
        if self.last:
            yield [self.last]


def fork_thread(
    thread_id: UUID | str,
    user: AbstractBaseUser,
    through: UUID | str | None = None,
    *,
    any_branch: bool = False,
) -> Member:
    with forking(thread_id, user, through, any_branch=any_branch) as change:
        fork_id = change.thread.id
    return membership(fork_id, user)


@contextmanager
def forking(
    thread_id: UUID | str,
    user: AbstractBaseUser,
    through: UUID | str | None = None,
    *,
    any_branch: bool = False,
    results: Mapping[str, str] | None = None,
) -> Iterator[Change]:
    """Yields the change that shows the copy, which stays hidden if that fails.

    In the copy, the last message's calls have these `results`, by their ids.
    """
    source = _read(thread_id, user, through, any_branch)
    if results and source.last:
        _give_results(source.last, results)
    fork = _begin(source.thread, source.last, user)
    parent_id, positions = None, count()
    for batch in source.batches():
        copies = []
        for message in batch:
            copies.append(_copy(message, fork, parent_id, next(positions)))
            parent_id = copies[-1].id
        with writing():
            _keep(fork, hidden=True)
            Message.objects.bulk_create(copies)
            carry_attachments(fork, copies)
            index_messages(fork, copies)
    with writing():
        _keep(fork, hidden=False)
        with changing(fork.id) as change:
            change.thread.plan, change.thread.active_at = tree.plan_of(fork), timezone.now()
            change.thread.compaction = _carry_compaction(source.thread, fork)
            yield change


def carry_attachments(thread: Thread, messages: Iterable[Message]) -> None:
    """Let a thread hold the files of messages that were copied into it."""
    ids = {shape["id"] for message in messages for shape in message.files}
    thread.attachments.add(*ids)  # type: ignore[arg-type]  # The stubs take every key for an int.


def _read(
    thread_id: UUID | str, user: AbstractBaseUser, through: UUID | str | None, any_branch: bool
) -> Source:
    with reading():
        thread = membership(thread_id, user).thread
        branch = thread.messages.branch()
        last = branch.last() if through is None else tree.named_message(thread, through)
        if last is None:
            return Source(thread, [], None)
        if last.position is not None:
            shared, rest = tree.Path(last.position, [])
        elif any_branch and last.status != Message.Status.QUEUED:
            shared, rest = tree.path_through(thread, last)
            rest = rest[: rest.index(last.id)]
            if thread.compaction and thread.compaction["position"] >= shared:
                thread.compaction = None
        else:
            raise Conflict(_("That message is not on the active branch."))
        earlier = branch.filter(position__lt=shared).values_list("id", flat=True)
        return Source(thread, [*earlier, *rest], overlay(last))


def _give_results(answer: Message, results: Mapping[str, str]) -> None:
    kept = [part for part in answer.parts if part["type"] != "tool_result" or part["id"] not in results]
    given = [result_of(call, results[call["id"]]) for call in unanswered(kept) if call["id"] in results]
    answer.parts, answer.status = [*kept, *given], Message.Status.COMPLETE


def _begin(source: Thread, last: Message | None, user: AbstractBaseUser) -> Thread:
    usable = Agent.objects.usable_by(user.pk).filter(name=source.agent).exists()
    title = _title(source, user)
    with writing():
        fork = Thread.objects.create(
            title=title,
            preview=source.preview,
            origin=Origin(thread=str(source.id), message=str(last.id) if last else None),
            instructions=source.instructions,
            agent=source.agent if usable else DEFAULT_AGENT,
            model=if_offered(source.model, user.pk),
            deleted_at=timezone.now(),
        )
        fork.members.create(user_id=user.pk, role=Role.OWNER, direct_role=Role.OWNER, began=True)
        index_title(fork)
    return fork


def _title(source: Thread, user: AbstractBaseUser) -> str:
    """The first of "Plans (fork)", "Plans (fork 2)" and so on that this person doesn't have yet."""
    if not (name := source.title or source.preview):
        return ""
    word = pgettext("after the title of a copied chat", "fork")
    stem = re.sub(rf" \({re.escape(word)}( \d+)?\)$", "", name)
    stem = Truncator(stem).chars(TITLE_LENGTH - len(f" ({word} 99999)"))
    theirs = Thread.objects.filter(members__user=user.pk, title__startswith=stem)
    taken = set(theirs.values_list("title", flat=True))
    titles = (f"{stem} ({word} {number})" if number > 1 else f"{stem} ({word})" for number in count(1))
    return next(title for title in titles if title not in taken)


def _keep(fork: Thread, *, hidden: bool) -> None:
    """Put off the purge. If it may have begun, the copy has holes and is given up."""
    now = timezone.now()
    intact = Thread.objects.filter(id=fork.id, deleted_at__gt=now - KEEP_DELETED / 2)
    if not intact.update(deleted_at=now if hidden else None):
        raise Unavailable(_("The copy took too long. Try again."))


def _copy(message: Message, fork: Thread, parent_id: UUID | None, position: int) -> Message:
    parts: list[Any] = [{key: part[key] for key in part if key not in LEFT_BEHIND} for part in message.parts]
    copy = Message(thread=fork, parent_id=parent_id, position=position, parts=parts)
    for name in CARRIED:
        setattr(copy, name, getattr(message, name))
    if copy.status == Message.Status.STREAMING:
        copy.status = Message.Status.INTERRUPTED
        reason = "The thread was copied before this call had a result."
        copy.parts += [result_of(call, reason, is_error=True) for call in unanswered(parts)]
    return copy


def _carry_compaction(source: Thread, fork: Thread) -> Compaction | None:
    if not source.compaction:
        return None
    # A summary that covers the last message would leave nothing of the copy for the model to read.
    covered = list(fork.messages.branch().filter(position__gte=source.compaction["position"])[:2])
    if len(covered) < 2:
        return None
    summary = fork.summaries.create(through=covered[0], text=source.compaction["text"], compacts=True)
    return summary.as_compaction()
