from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

READ_OTHERS = "threads.read_others_threads"


class Reading(models.Model):
    """Staff saw other people's words. The record outlives both the reader's account and the thread."""

    class Kind(models.TextChoices):
        TRANSCRIPT = "transcript", _("transcript")
        EXPORT = "export", _("export")
        SUMMARY = "summary", _("summary")
        RATING = "rating", _("rated answer")
        SEARCH = "search", _("search")

    reader = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    username = models.TextField(_("reader"), db_index=True)
    kind = models.CharField(_("kind"), max_length=20, choices=Kind)
    thread_id = models.UUIDField(_("thread"), null=True, blank=True, db_index=True)
    words = models.CharField(_("searched for"), max_length=200, blank=True)
    read_at = models.DateTimeField(_("time"), default=timezone.now, db_index=True)

    class Meta:
        verbose_name = _("read log entry")
        verbose_name_plural = _("read log")
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"{self.username}: {self.get_kind_display()}"
