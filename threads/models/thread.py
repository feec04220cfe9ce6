from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.models.ids import new_id

TITLE_LENGTH = 200


class ThreadQuerySet(models.QuerySet["Thread"]):
    def existing(self) -> Self:
        return self.filter(deleted_at=None)


class Thread(models.Model):
    """A stored conversation. Change it only through `threads.log.change`, which holds its lock."""

    class Status(models.TextChoices):
        IDLE = "idle", _("idle")
        BUSY = "busy", _("busy")
        WAITING = "waiting", _("waiting")

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    title = models.CharField(_("title"), max_length=TITLE_LENGTH, blank=True)
    preview = models.CharField(
        max_length=TITLE_LENGTH, blank=True, help_text=_("How the first prompt begins.")
    )
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.IDLE)
    notice = models.TextField(blank=True, help_text=_("Why the running turn shows nothing yet."))
    plan = models.JSONField(default=list, blank=True)
    question = models.JSONField(null=True, blank=True)

    seq = models.BigIntegerField(default=0, help_text=_("The number of the latest event."))
    generation = models.BigIntegerField(default=0, help_text=_("Raised whenever a turn loses its claim."))
    written = models.BigIntegerField(
        default=0,
        help_text=_("How many journal writes this generation holds, so that none is applied twice."),
    )

    created_at = models.DateTimeField(_("created"), default=timezone.now)
    active_at = models.DateTimeField(_("last activity"), null=True, blank=True, db_index=True)
    deleted_at = models.DateTimeField(null=True, blank=True, db_index=True)

    objects = ThreadQuerySet.as_manager()

    class Meta:
        verbose_name = _("thread")
        verbose_name_plural = _("threads")

    def __str__(self) -> str:
        return self.title or self.preview or str(self.id)
