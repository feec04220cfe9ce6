"""Puts items into inboxes and takes them out. Other features call `notify` and `withdraw`."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from functools import partial
from typing import Any
from uuid import UUID

from django.contrib.auth import get_user_model
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from sessions_core.text import storable
from threads.conf import conf
from threads.inbox.models import KEY_LENGTH, InboxBacklog, InboxItem, Kind
from threads.log.frames import Commit, committed, frame
from threads.log.transactions import writing
from threads.models import Message, Thread
from threads.models.ids import new_id
from threads.signals import work_left
from threads.users import UserId

BATCH = 200
_REPLACED = ["kind", "thread", "message", "approval", "by", "text", "url", "held", "created_at", "mail_at"]


def notify(
    user_ids: Iterable[UserId],
    text: str,
    *,
    thread_id: UUID | str | None = None,
    url: str = "",
    key: str = "",
) -> None:
    """Give people a notice, which stays until they dismiss it. With a thread, only its members see it.

    `url` is a path on this site. A notice replaces a person's earlier one with the same `key`.
    """
    if url and (not url.startswith("/") or url[1:2] in ("/", "\\") or not url.isprintable()):
        raise ValueError("A notice's url must be a path on this site.")
    with writing():
        add(user_ids, Kind.NOTICE, _notice_key(key), thread_id=thread_id, text=storable(text), url=url)


def withdraw(user_id: UserId, key: str) -> None:
    """Take back the notice with this key, if the person still has it."""
    with writing():
        remove(InboxItem.objects.filter(user_id=user_id, key=_notice_key(key)))


def _notice_key(key: str) -> str:
    if len(full := f"notice:{key or new_id()}") > KEY_LENGTH:
        raise ValueError("That key is too long.")
    return full


def add(user_ids: Iterable[UserId], kind: Kind, key: str, **fields: Any) -> None:
    """Call it in a transaction. People past the first batch get theirs from a chore, within moments."""
    people, item = list(dict.fromkeys(user_ids)), {"kind": kind, "key": key, **fields}
    _store(people[:BATCH], item)
    if rest := people[BATCH:]:
        plain = {name: str(value) if isinstance(value, UUID) else value for name, value in item.items()}
        InboxBacklog.objects.create(user_ids=list(map(str, rest)), item=plain)
        transaction.on_commit(partial(work_left.send, InboxItem))


def work_off_backlog() -> bool:
    """One batch. False when none is left."""
    if not InboxBacklog.objects.exists():
        return False
    with writing():
        if (backlog := InboxBacklog.objects.select_for_update().order_by("id").first()) is None:
            return False
        users, item = get_user_model()._base_manager, backlog.item
        if item.get("by_id") is not None and not users.filter(pk=item["by_id"]).exists():
            item["by_id"] = None
        about = [(Thread.objects, item.get("thread_id")), (Message.objects, item.get("message_id"))]
        if all(rows.filter(id=id).exists() for rows, id in about if id):
            _store(list(users.filter(pk__in=backlog.user_ids[:BATCH]).values_list("pk", flat=True)), item)
        backlog.user_ids = backlog.user_ids[BATCH:]
        if backlog.user_ids:
            backlog.save(update_fields=["user_ids"])
        else:
            backlog.delete()
    return True


def _store(user_ids: Sequence[UserId], item: dict[str, Any]) -> None:
    due = timezone.now() + timedelta(minutes=conf.AGENTSITE_INBOX_MAIL_MINUTES)
    mail_at = due if conf.AGENTSITE_SENDS_MAIL else None
    InboxItem.objects.bulk_create(
        [InboxItem(user_id=user_id, mail_at=mail_at, **item) for user_id in user_ids],
        update_conflicts=True,
        unique_fields=["user", "key"],
        update_fields=_REPLACED,
    )
    if not item.get("held"):
        tell(user_ids)


def remove(items: QuerySet[InboxItem]) -> None:
    if found := list(items.values_list("user_id", "held")):
        items.delete()
        tell(user_id for user_id, held in found if not held)


def tell(user_ids: Iterable[UserId]) -> None:
    """After the commit, have these people's tabs fetch their inbox again."""
    hint = frame("inbox.changed", None)
    if hints := [(user_id, hint) for user_id in set(user_ids)]:
        transaction.on_commit(partial(committed.send, InboxItem, commit=Commit("", 0, (), hints)))
