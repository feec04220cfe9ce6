"""A person's schedules and triggers in their export. No URL goes into it, and what comes back is paused."""

from collections.abc import Iterator, Mapping
from typing import Any
from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from threads.automation import actions, serializers
from threads.automation.models import Schedule, Trigger
from threads.automation.shapes import schedule_settings, trigger_settings
from threads.log.shapes import Shape
from threads.refusals import Refusal


def exported_automation(user: AbstractBaseUser) -> Shape:
    return {
        "schedules": [schedule_settings(each) for each in actions.owned(Schedule, user).order_by("id")],
        "triggers": [trigger_settings(each) for each in actions.owned(Trigger, user).order_by("id")],
    }


def import_automation(
    user: AbstractBaseUser, section: str, exported: Mapping[str, Any], projects: Mapping[str, UUID]
) -> Iterator[str]:
    """One entry of the section `schedules` or `triggers`. Yields the notes for the import's report."""
    is_schedule = section == "schedules"
    given = (serializers.NewSchedule if is_schedule else serializers.NewTrigger)(data=exported)
    if not given.is_valid():
        yield _("It was left out, since these fields are not valid: %s.") % ", ".join(given.errors)
        return
    fields = {name: value for name, value in given.validated_data.items() if name not in actions.TARGET}
    own = {name: value or "" for name, value in fields.items() if name != "paused"}
    if any(_is_alike(here, own) for here in exported_automation(user)[section]):
        return
    try:
        if is_schedule:
            id = actions.create_schedule(user, fields | {"paused": True}).id
            yield _("The schedule is paused. Resume it under Schedules.")
        else:
            id = actions.create_trigger(user, fields | {"paused": True})[0].id
            yield _("The trigger is paused. Give it a new URL and resume it under Schedules.")
    except Refusal as refusal:
        yield _("It was left out. %s") % refusal.detail
        return
    update = actions.update_schedule if is_schedule else actions.update_trigger
    for name in ("agent", "model", "thread", "project"):
        if value := given.validated_data.get(name):
            try:
                update(id, user, {name: projects.get(value, value) if name == "project" else value})
            except Refusal as refusal:
                yield _("Its %(field)s was left out. %(reason)s") % {"field": name, "reason": refusal.detail}


def _is_alike(here: Shape, fields: Mapping[str, str]) -> bool:
    return all((here[name] or "") == value for name, value in fields.items())
