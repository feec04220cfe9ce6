from datetime import date
from typing import Self

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import F, Func, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.users import UserId, group_holds, has_groups, in_group


class UsageRecord(models.Model):
    """What a turn used on one day. It holds no text and no link to its thread, which it outlives."""

    class Kind(models.TextChoices):
        TURN = "turn", _("turn")
        SUBAGENT = "subagent", _("subagent")
        SUMMARY = "summary", _("summary")
        TITLE = "title", _("title")
        COMPACTION = "compaction", _("compaction")
        EMBEDDING = "embedding", _("embedding")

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
    thread = models.UUIDField(_("thread"), null=True, blank=True)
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


def tokens_spent(day: date, whose: Q) -> Coalesce:
    # A plain function, since the aggregate `Sum` would group the subquery by row.
    total = Func(F("input_tokens") + F("output_tokens"), function="SUM")
    records = UsageRecord.objects.filter(whose, day=day).values(total=total)
    return Coalesce(Subquery(records), 0, output_field=models.BigIntegerField())


class QuotaQuerySet(models.QuerySet["Quota"]):
    def used_up(self, user_id: UserId, day: date) -> Self:
        """Those that hold for the user, and have nothing left."""
        spent = models.Case(
            models.When(shared=True, then=tokens_spent(day, in_group("user", OuterRef("group_id")))),
            default=tokens_spent(day, Q(user_id=user_id)),
        )
        return self.filter(Q(user_id=user_id) | group_holds("group", user_id), daily_tokens__lte=spent)


class Quota(models.Model):
    """How many tokens a user or a group may use in a day. Every quota that applies to a user holds."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("user"),
    )
    group = models.ForeignKey(
        "auth.Group", models.CASCADE, null=True, blank=True, related_name="+", verbose_name=_("group")
    )
    shared = models.BooleanField(
        _("shared"),
        default=False,
        help_text=_("The group's members draw on it together. Otherwise each of them gets this much."),
    )
    daily_tokens = models.PositiveBigIntegerField(
        _("tokens a day"), help_text=_("Input and output together. A day ends at midnight UTC.")
    )

    objects = QuotaQuerySet.as_manager()

    class Meta:
        verbose_name = _("quota")
        verbose_name_plural = _("quotas")
        constraints = [
            models.CheckConstraint(
                condition=Q(user__isnull=False, group__isnull=True)
                | Q(user__isnull=True, group__isnull=False),
                name="quota_of_user_or_group",
                violation_error_message=_("Choose either a user or a group."),
            ),
            models.UniqueConstraint(fields=["group", "shared"], name="one_quota_of_each_kind"),
        ]

    def __str__(self) -> str:
        return str(self.user or self.group)

    def clean(self) -> None:
        if self.shared and self.group_id is None:
            raise ValidationError({"shared": _("Only a group's quota can be shared.")})
        if self.group_id is not None and not has_groups():
            raise ValidationError({"group": _("This site's users are in no groups. Choose a user.")})
