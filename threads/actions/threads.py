"""A thread's own life: made, named, deleted."""

from datetime import datetime, timedelta
from typing import TypedDict, Unpack
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils import timezone

from threads.actions.access import Actor, Authority, acting, usable_agent
from threads.actions.offers import takes_any_model, with_model
from threads.actions.queue import cancel_active
from threads.actions.texts import clean_text
from threads.hooks import thread_fields
from threads.log import events
from threads.log.broadcast import emit_to_all
from threads.log.change import Change, changing
from threads.log.transactions import writing
from threads.models import Member, Role, Thread
from threads.models.agent import DEFAULT_AGENT
from threads.models.thread import TITLE_LENGTH

KEEP_TRASHED = timedelta(days=30)


class Settings(TypedDict, total=False):
    title: str
    agent: str
    model: str | None
    project: UUID | str | None


def create_thread(
    user: AbstractBaseUser,
    title: str = "",
    agent: str | None = None,
    project: UUID | str | None = None,
    model: str | None = None,
) -> Member:
    title = clean_text(title, "title", TITLE_LENGTH, blank=True).strip()
    chosen = usable_agent(agent or DEFAULT_AGENT, user.pk)
    with_model(chosen, model, user.pk)
    with writing():
        thread = Thread.objects.create(title=title, agent=chosen.name, model=model or None)
        member = thread.members.create(user_id=user.pk, role=Role.OWNER, direct_role=Role.OWNER, began=True)
        if project is not None:
            thread_fields["project"](thread.id, user, project)
            thread.refresh_from_db()
        return member


def update_thread(thread_id: UUID | str, user: AbstractBaseUser, **fields: Unpack[Settings]) -> None:
    """All of it or nothing. The move comes first, since a project is locked before its threads."""
    with writing():
        if "project" in fields:
            thread_fields["project"](thread_id, user, fields["project"])
        if "title" in fields:
            rename_thread(thread_id, user, fields["title"])
        if "agent" in fields:
            set_agent(thread_id, user, fields["agent"])
        if "model" in fields:
            set_model(thread_id, user, fields["model"])


def set_agent(thread_id: UUID | str, user: AbstractBaseUser, name: str) -> None:
    with acting(thread_id, user, Role.EDITOR) as change:
        agent = usable_agent(name, user.pk)
        change.thread.agent = agent.name
        if not takes_any_model(agent):
            change.thread.model = None


def set_model(thread_id: UUID | str, user: AbstractBaseUser, name: str | None) -> None:
    """None goes back to the agent's own."""
    with acting(thread_id, user, Role.EDITOR) as change:
        if name:
            with_model(usable_agent(change.thread.agent, user.pk), name, user.pk)
        change.thread.model = name or None


def rename_thread(thread_id: UUID | str, actor: Actor, title: str) -> None:
    with acting(thread_id, actor, Role.EDITOR) as change:
        change.thread.title = clean_text(title, "title", TITLE_LENGTH).strip()


def offer_title(thread_id: UUID | str, title: str, made_from: UUID | str) -> None:
    """A generated title counts only while there is none, and its prompt is on the active branch."""
    with changing(thread_id) as change:
        if not change.thread.title and change.thread.messages.branch().filter(id=made_from).exists():
            change.thread.title = title[:TITLE_LENGTH]


def delete_thread(thread_id: UUID | str, actor: Actor) -> None:
    """The thread is gone for everyone at once: an owner's into the trash, the site's for good."""
    with acting(thread_id, actor, Role.OWNER) as change:
        if isinstance(actor, Authority):
            mark_deleted(change)
        else:
            now = timezone.now()
            mark_deleted(change, now + KEEP_TRASHED)
            change.thread.trashed_at = now


def mark_deleted(change: Change, moment: datetime | None = None) -> None:
    """The deletion is final from `moment`, after which the rows go in short batches: see `purge_deleted`.

    Subagents go with their parent, and are announced before it. The thread may be in the trash already.
    """
    moment = moment or timezone.now()
    if link := getattr(change.thread, "link", None):
        link.delete()
    cancel_active(change)
    if change.thread.children.exists():
        below = Thread.objects.below(change.thread)
        emit_to_all(below.exclude(deleted_at__isnull=False), events.ThreadDeleted())
        below.exclude(deleted_at__lte=moment).update(deleted_at=moment)
    if not change.thread.deleted_at:
        change.emit(events.ThreadDeleted())
    change.thread.deleted_at = min(moment, change.thread.deleted_at or moment)
    change.thread.trashed_at = None
