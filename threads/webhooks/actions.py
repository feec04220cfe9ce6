"""A user's webhooks."""

import secrets
from base64 import b64encode
from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.translation import gettext as _

from threads.log.transactions import writing
from threads.models.ids import parse_id
from threads.models.secrets import Secret
from threads.refusals import Conflict, Invalid, NotFound
from threads.users import UserId
from threads.webhooks.addresses import clean_url
from threads.webhooks.models import Occasion, Webhook

WEBHOOKS_PER_USER = 10


def create_webhook(user: AbstractBaseUser, url: str, events: Collection[str] = tuple(Occasion)) -> Webhook:
    url = clean_url(url)
    if not events or not set(events) <= set(Occasion.values):
        raise Invalid(_("Choose one or more of: %s.") % ", ".join(Occasion.values), "events")
    with writing():
        # The user's row is the lock under which their webhooks are counted.
        get_user_model()._base_manager.select_for_update(no_key=True).get(pk=user.pk)
        require_room(user)
        return Webhook.objects.create(
            user_id=user.pk,
            url=url,
            events=[event for event in Occasion.values if event in events],
            secret=Secret.of(f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"),
        )


def require_room(user: AbstractBaseUser) -> None:
    if Webhook.objects.filter(user_id=user.pk).count() >= WEBHOOKS_PER_USER:
        raise Conflict(_("You have %d webhooks, which is the limit. Delete one first.") % WEBHOOKS_PER_USER)


def own_webhook(webhook_id: UUID | str, user: AbstractBaseUser) -> Webhook:
    missing = _("There is no such webhook.")
    if (webhook := Webhook.objects.filter(id=parse_id(webhook_id, missing), user_id=user.pk).first()) is None:
        raise NotFound(missing)
    return webhook


def delete_webhook(webhook_id: UUID | str, user: AbstractBaseUser) -> None:
    with writing():
        own_webhook(webhook_id, user).delete()


def switch_off_webhooks_of(user_ids: Collection[UserId], **signal: Any) -> None:
    with writing():
        Webhook.objects.filter(user__in=user_ids).update(active=False)
