"""Tells an owner what no turn can: that a run never began, or that runs have stopped."""

from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from threads.automation.models import Automation
from threads.inbox import items


def tell_not_started(automation: Automation, reason: str) -> None:
    _tell(automation, _("The %(kind)s “%(name)s” could not run. %(reason)s"), reason)


def tell_paused(automation: Automation) -> None:
    _tell(automation, _("The %(kind)s “%(name)s” is paused. %(reason)s"), automation.pause_reason)


def withdraw(automation: Automation) -> None:
    items.withdraw(automation.owner_id, _key(automation))


def _tell(automation: Automation, sentence: str, reason: str) -> None:
    name = automation.name or Truncator(" ".join(automation.text[:400].split())).chars(60)
    text = sentence % {"kind": automation._meta.verbose_name, "name": name, "reason": reason}
    items.notify(
        [automation.owner_id], text, url=f"{reverse('threads:chat')}#schedules", key=_key(automation)
    )


def _key(automation: Automation) -> str:
    return f"automation:{automation.id}"
