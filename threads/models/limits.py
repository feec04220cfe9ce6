from datetime import date
from typing import Self

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import F, Func, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.models.usage import UsageRecord


def tokens_spent(day: date, whose: Q) -> Coalesce:
    # A plain function, since the aggregate `Sum` would group the subquery by row.
    total = Func(F("input_tokens") + F("output_tokens"), function="SUM")
    records = UsageRecord.objects.filter(whose, day=day).values(total=total)
    return Coalesce(Subquery(records), 0, output_field=models.BigIntegerField())


class QuotaQuerySet(models.QuerySet["Quota"]):
    def used_up(self, user_id: int, day: date) -> Self:
        """Those that hold for the user, and have nothing left."""
        spent = models.Case(
            models.When(shared=True, then=tokens_spent(day, Q(user__groups=OuterRef("group_id")))),
            default=tokens_spent(day, Q(user_id=user_id)),
        )
        return self.filter(Q(user_id=user_id) | Q(group__user=user_id), daily_tokens__lte=spent)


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


class Pace(models.Model):
    """A user's turns in the current minute. Its row is also the lock under which their turns are claimed."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    since = models.DateTimeField(default=timezone.now)
    turns = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.turns} since {self.since}"
