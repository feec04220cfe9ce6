from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.models.ids import new_id
from threads.models.secrets import SecretField
from threads.models.thread import Thread

URL_LENGTH = 2000


class Occasion(models.TextChoices):
    TURN_FINISHED = "turn.finished", _("a turn has finished")
    QUESTION_OPENED = "question.opened", _("a question is open")


class Webhook(models.Model):
    """An address that is told what happens in the threads of which its user is a member."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("user")
    )
    url = models.CharField(_("URL"), max_length=URL_LENGTH)
    events = models.JSONField(_("events"), default=list)
    secret = SecretField(editable=False)
    active = models.BooleanField(_("active"), default=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("webhook")
        verbose_name_plural = _("webhooks")

    def __str__(self) -> str:
        return self.url


class Delivery(models.Model):
    """One event on its way to one webhook."""

    class Status(models.TextChoices):
        PENDING = "pending", _("pending")
        DELIVERED = "delivered", _("delivered")
        FAILED = "failed", _("failed")
        DROPPED = "dropped", _("dropped")

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    # With a constraint, deleting a webhook could fail the transaction that is ending somebody's turn.
    webhook = models.ForeignKey(
        Webhook, models.CASCADE, related_name="deliveries", db_constraint=False, verbose_name=_("webhook")
    )
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="+")
    event = models.CharField(_("event"), max_length=30, choices=Occasion)
    body = models.TextField()
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PENDING)
    attempts = models.PositiveIntegerField(_("attempts"), default=0)
    log = models.JSONField(default=list, blank=True, help_text=_("How each attempt ended."))
    due_at = models.DateTimeField(_("next attempt"), null=True, blank=True, db_index=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now, db_index=True)

    class Meta:
        verbose_name = _("webhook delivery")
        verbose_name_plural = _("webhook deliveries")

    def __str__(self) -> str:
        return str(self.id)
