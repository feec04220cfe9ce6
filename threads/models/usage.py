from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class UsageRecord(models.Model):
    """What a turn used on one day. It holds no text and no link to its thread, which it outlives."""

    class Kind(models.TextChoices):
        TURN = "turn", _("turn")
        SUBAGENT = "subagent", _("subagent")
        SUMMARY = "summary", _("summary")
        TITLE = "title", _("title")
        COMPACTION = "compaction", _("compaction")

    day = models.DateField(_("day"), default=timezone.localdate, db_index=True)
    created_at = models.DateTimeField(_("recorded"), default=timezone.now)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        related_name="+",
        db_index=False,
        verbose_name=_("user"),
    )
    thread = models.UUIDField(_("thread"))
    turn = models.UUIDField(_("turn"), null=True, blank=True, db_index=True)
    kind = models.CharField(_("kind"), max_length=10, choices=Kind, default=Kind.TURN)
    reason = models.CharField(_("ending"), max_length=20, blank=True)
    model = models.CharField(_("model"), max_length=300)

    input_tokens = models.BigIntegerField(_("input tokens"), default=0)
    output_tokens = models.BigIntegerField(_("output tokens"), default=0)
    cache_read_tokens = models.BigIntegerField(
        _("read from cache"), default=0, db_default=0, help_text=_("A part of the input tokens.")
    )
    cache_write_tokens = models.BigIntegerField(
        _("written to cache"), default=0, db_default=0, help_text=_("A part of the input tokens.")
    )
    estimated = models.BooleanField(
        _("estimated"), default=False, help_text=_("The provider did not report all of the tokens.")
    )
    seconds = models.FloatField(_("seconds"), default=0, help_text=_("Running, not waiting."))
    cost = models.DecimalField(
        _("cost"),
        max_digits=20,
        decimal_places=8,
        null=True,
        blank=True,
        help_text=_("At the prices of the time; empty where the model had none."),
    )

    class Meta:
        verbose_name = _("usage record")
        verbose_name_plural = _("usage")
        indexes = [models.Index(fields=["user", "day"], name="usage_of_user")]

    def __str__(self) -> str:
        return f"{self.day} {self.model}"
