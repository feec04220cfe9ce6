from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.models.ids import new_id
from threads.models.thread import Thread


class Origin(models.Model):
    """Which thread a person's imported conversation became, so that importing it again finds it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    key = models.UUIDField(help_text=_("A hash of the source's name and its id for the conversation."))
    thread = models.OneToOneField(Thread, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_thread_per_origin")]

    def __str__(self) -> str:
        return str(self.key)


class Import(models.Model):
    """An uploaded export that a child process is reading, or has read."""

    class Status(models.TextChoices):
        RUNNING = "running", _("running")
        FINISHED = "finished", _("finished")
        FAILED = "failed", _("failed")

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.RUNNING)
    report = models.JSONField(default=dict, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    alive_at = models.DateTimeField(default=timezone.now, help_text=_("When its process last reported."))

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["user"], condition=models.Q(status="running"), name="one_running_import"
            )
        ]

    def __str__(self) -> str:
        return str(self.id)
