"""How people make, change and delete their schedules and triggers."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar
from uuid import UUID

from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from threads.actions.access import membership, update_access, usable_agent
from threads.actions.offers import with_model
from threads.actions.texts import clean_text
from threads.automation import notices, payloads, secret_urls, timing
from threads.automation.models import NAME_LENGTH, Schedule, Trigger
from threads.conf import conf
from threads.log.transactions import writing
from threads.models import Role
from threads.models.agent import DEFAULT_AGENT
from threads.models.ids import parse_id
from threads.projects.access import project_membership
from threads.refusals import Conflict, Invalid, NotFound
from threads.users import UserId

A = TypeVar("A", Schedule, Trigger)
Fields = Mapping[str, Any]
"""As the REST API names them. One that is left out stays as it is, and None empties one."""

TARGET = {"thread", "project", "agent", "model"}
TIMING = {"at", "cron", "timezone"}


def owned(kind: type[A], user: AbstractBaseUser) -> QuerySet[A]:
    return kind.objects.filter(owner=user.pk)


def find(kind: type[A], id: UUID | str, user: AbstractBaseUser, *, lock: bool = False) -> A:
    missing = _("There is no such %s.") % kind._meta.verbose_name
    rows = owned(kind, user).filter(id=parse_id(id, missing))
    if (found := (rows.select_for_update() if lock else rows).first()) is None:
        raise NotFound(missing)
    return found


@contextmanager
def holding(kind: type[A], id: UUID | str, user: AbstractBaseUser) -> Iterator[A]:
    """Lock one of a person's own, and save it afterwards."""
    with writing():
        automation = find(kind, id, user, lock=True)
        yield automation
        automation.save()


def create_schedule(user: AbstractBaseUser, fields: Fields) -> Schedule:
    schedule = Schedule(owner_id=user.pk)
    _edit_schedule(schedule, user, {"at": None, **fields})
    _add(schedule, user)
    return schedule


def update_schedule(id: UUID | str, user: AbstractBaseUser, fields: Fields) -> Schedule:
    with holding(Schedule, id, user) as schedule:
        _edit_schedule(schedule, user, fields)
    return schedule


def create_trigger(user: AbstractBaseUser, fields: Fields) -> tuple[Trigger, str]:
    """With its secret, which is not stored."""
    secret = secret_urls.new_secret()
    trigger = Trigger(owner_id=user.pk, digest=secret_urls.digest(secret))
    _edit_trigger(trigger, user, fields)
    _add(trigger, user)
    return trigger, secret


def update_trigger(id: UUID | str, user: AbstractBaseUser, fields: Fields) -> Trigger:
    with holding(Trigger, id, user) as trigger:
        key = trigger.key
        _edit_trigger(trigger, user, fields)
        if trigger.key != key:  # The same value at another place is another thing.
            trigger.incidents.all().delete()
    return trigger


def rotate(id: UUID | str, user: AbstractBaseUser) -> tuple[Trigger, str]:
    secret = secret_urls.new_secret()
    with holding(Trigger, id, user) as trigger:
        trigger.digest = secret_urls.digest(secret)
    return trigger, secret


def delete(kind: type[A], id: UUID | str, user: AbstractBaseUser) -> None:
    with writing():
        automation = find(kind, id, user, lock=True)
        notices.withdraw(automation)
        automation.delete()


def pause_for_staff(rows: QuerySet[A]) -> int:
    """Each owner is told, and may resume."""
    count = 0
    for id in list(rows.values_list("id", flat=True)):
        with writing():
            if automation := rows.model.objects.select_for_update().filter(id=id, paused=False).first():
                automation.pause(_("An administrator paused it."))
                automation.save()
                notices.tell_paused(automation)
                count += 1
    return count


def pause_all_of(user_ids: Collection[UserId], **signal: Any) -> None:
    """They stay paused if the account comes back."""
    paused = {"paused": True, "pause_reason": _("Its owner’s account was deactivated.")}
    with writing():
        Schedule.objects.filter(owner__in=user_ids, next_at__isnull=False).update(next_at=None, **paused)
        Trigger.objects.filter(owner__in=user_ids, paused=False).update(**paused)


def _add(automation: A, user: AbstractBaseUser) -> None:
    with writing():
        # The user's row is the lock under which theirs are counted.
        get_user_model()._base_manager.select_for_update(no_key=True).get(pk=user.pk)
        if owned(type(automation), user).count() >= automation.MOST:
            facts = {"most": automation.MOST, "kind": automation._meta.verbose_name_plural}
            raise Conflict(_("You have %(most)d %(kind)s, which is the limit. Delete one first.") % facts)
        automation.save()


def _edit_schedule(schedule: Schedule, user: AbstractBaseUser, fields: Fields) -> None:
    before = (schedule.at, schedule.cron, schedule.timezone, schedule.paused)
    _edit(schedule, user, fields)
    if TIMING & fields.keys():
        _set_timing(schedule, fields)
    # Otherwise an edit of its words could drop a run that is due.
    if not schedule.paused and before != (schedule.at, schedule.cron, schedule.timezone, False):
        schedule.next_at = timing.first_time(schedule)


def _set_timing(schedule: Schedule, fields: Fields) -> None:
    at, cron = fields.get("at"), fields.get("cron")
    if "timezone" in fields:
        schedule.timezone = timing.clean_zone(fields["timezone"] or "")
    if at and cron:
        raise Invalid(_("Give either a time or a cron expression, not both."), "at")
    if at or cron:
        schedule.at = timing.clean_moment(at, schedule.timezone) if at else None
        schedule.cron = timing.clean_cron(cron) if cron else ""
    elif ("cron" if schedule.cron else "at") in fields:
        raise Invalid(_("Give a time in “at”, or a cron expression in “cron”."), "at")
    if schedule.cron and not schedule.timezone:
        raise Invalid(_("A cron expression needs a time zone."), "timezone")


def _edit_trigger(trigger: Trigger, user: AbstractBaseUser, fields: Fields) -> None:
    _edit(trigger, user, fields)
    if "key" in fields:
        trigger.key = payloads.clean_pointer(fields["key"] or "")
    if trigger.key and trigger.thread:
        raise Invalid(_("A key gives each value a thread of its own, so it can’t go with one thread."), "key")


def _edit(automation: Schedule | Trigger, user: AbstractBaseUser, fields: Fields) -> None:
    if "name" in fields:
        automation.name = clean_text(fields["name"] or "", "name", NAME_LENGTH, blank=True).strip()
    if "text" in fields:
        automation.text = clean_text(fields["text"], "text", conf.AGENTSITE_PROMPT_CHARACTERS)
    if TARGET & fields.keys():
        _set_target(automation, user, {name: getattr(automation, name) for name in TARGET} | dict(fields))
    if fields.get("paused", automation.paused) != automation.paused:
        if fields["paused"]:
            automation.pause()
        else:
            automation.paused, automation.pause_reason, automation.failures = False, "", 0
            notices.withdraw(automation)


def _set_target(automation: Schedule | Trigger, user: AbstractBaseUser, fields: Fields) -> None:
    """An early word for the owner. Each run checks all of this again."""
    thread = project = None
    if fields["thread"] and fields["project"]:
        raise Invalid(_("A project is for new threads, so it can’t go with one thread."), "project")
    if fields["thread"]:
        update_access(fields["thread"], user.pk)
        thread = membership(fields["thread"], user, Role.EDITOR).thread
    if fields["project"]:
        project = project_membership(fields["project"], user, Role.EDITOR).project
    agent = usable_agent(fields["agent"] or (thread.agent if thread else DEFAULT_AGENT), user.pk)
    with_model(agent, fields["model"], user.pk)
    automation.thread, automation.project = thread.id if thread else None, project.id if project else None
    automation.agent, automation.model = fields["agent"] or "", fields["model"] or ""
