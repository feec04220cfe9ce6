"""Mails people the items that they have not seen, in one letter each."""

import asyncio
import logging
from datetime import timedelta
from urllib.parse import urlsplit

from django.core.mail import EmailMessage, get_connection
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from threads.conf import conf
from threads.inbox.actions import refresh_access
from threads.inbox.items import BATCH
from threads.inbox.models import InboxItem, InboxMailOptOut
from threads.inbox.shapes import RELATED, headline
from threads.log.transactions import writing
from threads.runtime.chores import Chore
from threads.users import UserId

logger = logging.getLogger(__name__)

LETTERS_PER_STEP = 100


class Mailer(Chore):
    """An item is marked before it is sent, so it goes at most once. While no connection opens, it waits."""

    seconds = 30.0

    async def step(self) -> None:
        if not conf.AGENTSITE_SENDS_MAIL or not await self.lanes.upkeep(_due().exists):
            return
        connection = get_connection()
        try:
            await asyncio.to_thread(connection.open)
            for _letter in range(LETTERS_PER_STEP):
                if (letters := await self.lanes.upkeep(take_letter)) is None:
                    return
                await asyncio.to_thread(connection.send_messages, letters)
            self.wake()
        except (OSError, ValueError) as error:
            logger.warning("Mail about an inbox was not sent: %s", error)
        finally:
            await asyncio.to_thread(connection.close)


def take_letter() -> list[EmailMessage] | None:
    """Mark one person's due items, and give their letter if they get one. None when nothing is due."""
    if (first := _due().select_related("user").order_by("mail_at").first()) is None:
        return None
    user = first.user
    theirs = _due().filter(user_id=user.pk).order_by("id")
    refresh_access(theirs[:BATCH])  # type: ignore[arg-type]
    with writing():
        taken = InboxItem.objects.filter(
            id__in=list(theirs.select_for_update().values_list("id", flat=True)[:BATCH])
        )
        taken.update(mail_at=None)
    address = getattr(user, user.get_email_field_name(), "")
    if not address or not user.is_active or InboxMailOptOut.objects.filter(user_id=user.pk).exists():
        return []
    shown = taken.shown().filter(muted=False).select_related(*RELATED).order_by("created_at")  # type: ignore[misc]
    if not (lines := ["- " + " ".join(headline(item).split()) for item in shown]):
        return []
    _put_off(user.pk)
    subject = ngettext("%d item waits in your inbox", "%d items wait in your inbox", len(lines)) % len(lines)
    closing = _("You can turn these mails off in your inbox.")
    body = "\n\n".join(filter(None, ["\n".join(lines), _inbox_url(), closing]))
    return [EmailMessage(subject, body, to=[address], headers={"Auto-Submitted": "auto-generated"})]


def _put_off(user_id: UserId) -> None:
    """Their other items wait a whole delay, or a steady flow of them would make a letter at every step."""
    now = timezone.now()
    later = now + timedelta(minutes=conf.AGENTSITE_INBOX_MAIL_MINUTES)
    with writing():
        InboxItem.objects.filter(user_id=user_id, mail_at__gt=now, mail_at__lt=later).update(mail_at=later)


def _due() -> QuerySet[InboxItem]:
    return InboxItem.objects.filter(mail_at__lte=timezone.now(), held=False)


def _inbox_url() -> str:
    """Outside a request, `reverse` may not know the path below which the site is served."""
    if not (site := conf.AGENTSITE_URL.rstrip("/")):
        return ""
    return f"{site}/" + reverse("threads:inbox").removeprefix(f"{urlsplit(site).path}/").lstrip("/")
