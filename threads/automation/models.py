from datetime import datetime
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q, Subquery
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.models import Message, Thread, Turn
from threads.models.ids import new_id
from threads.models.user_zone import ZONE_LENGTH

NAME_LENGTH = 100
CRON_LENGTH = 200
POINTER_LENGTH = 200


class Automation(models.Model):
    """A prompt that is sent for its owner. Its row is the lock for its runs, taken before a thread's."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("owner")
    )
    name = models.CharField(_("name"), max_length=NAME_LENGTH, blank=True)
    text = models.TextField(_("text"))
    # No relations: when either is deleted, runs must fail and say so, and not go somewhere else.
    thread = models.UUIDField(_("thread"), null=True, blank=True, help_text=_("Empty for new threads."))
    project = models.UUIDField(_("project"), null=True, blank=True, help_text=_("Of its new threads."))
    agent = models.SlugField(_("agent"), blank=True, db_index=False)
    model = models.CharField(_("model"), max_length=300, blank=True)
    paused = models.BooleanField(_("paused"), default=False)
    pause_reason = models.TextField(
        _("why it is paused"), blank=True, help_text=_("Unless its owner did it.")
    )
    failures = models.PositiveIntegerField(_("failures in a row"), default=0)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        """Never its text: the admin shows this to staff."""
        return self.name or str(self.id)

    def pause(self, reason: str = "") -> None:
        self.paused, self.pause_reason = True, reason


class ScheduleQuerySet(models.QuerySet["Schedule"]):
    def due(self, now: datetime) -> Self:
        return self.filter(next_at__lte=now).exclude(held_until__gt=now).order_by("next_at")


class Schedule(Automation):
    MOST = 100
    """For each person."""
    RUNS_KEPT = 100

    at = models.DateTimeField(_("once at"), null=True, blank=True)
    cron = models.CharField(_("cron"), max_length=CRON_LENGTH, blank=True)
    timezone = models.CharField(_("time zone"), max_length=ZONE_LENGTH, blank=True)
    next_at = models.DateTimeField(_("next run"), null=True, blank=True, db_index=True)
    held_until = models.DateTimeField(
        null=True, blank=True, help_text=_("It is due, and waits for its owner's rate limit to lift.")
    )

    objects = ScheduleQuerySet.as_manager()

    class Meta:
        verbose_name = _("schedule")
        verbose_name_plural = _("schedules")
        default_permissions = ("view", "change", "delete")
        constraints = [
            models.CheckConstraint(
                condition=Q(at=None) & ~Q(cron="") | Q(at__isnull=False, cron=""), name="once_or_by_cron"
            ),
            models.CheckConstraint(condition=Q(paused=False) | Q(next_at=None), name="paused_is_never_due"),
        ]

    def pause(self, reason: str = "") -> None:
        super().pause(reason)
        self.next_at = None


class Trigger(Automation):
    MOST = 20
    RUNS_KEPT = 1_000
    """A repeat is known as one for as long as its first delivery is among these."""

    digest = models.CharField(max_length=64, unique=True, help_text=_("Of the secret in its URL."))
    key = models.CharField(
        _("key"), max_length=POINTER_LENGTH, blank=True, help_text=_("A JSON pointer into the payload.")
    )

    class Meta:
        verbose_name = _("trigger")
        verbose_name_plural = _("triggers")
        default_permissions = ("view", "change", "delete")


class Incident(models.Model):
    """The thread that a trigger keeps for one value of its key."""

    trigger = models.ForeignKey(Trigger, models.CASCADE, related_name="incidents", db_index=False)
    digest = models.CharField(max_length=64)
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["trigger", "digest"], name="one_thread_per_incident")]

    def __str__(self) -> str:
        return self.digest


class RunQuerySet(models.QuerySet["Run"]):
    def going(self) -> Self:
        return self.filter(status=Run.Status.RUNNING)

    def unsettled(self) -> Self:
        """Those whose turns are over, and whose rows don't say so yet."""
        # A prompt may join another turn, and a turn shares its number with its continuations.
        number = Message.objects.filter(id=OuterRef(OuterRef("message"))).values("turn__number")
        # A queued turn stays queued while its thread is in the trash.
        turns = Turn.objects.filter(
            thread=OuterRef("thread"), thread__deleted_at=None, number=Subquery(number)
        )
        return self.going().exclude(Exists(turns.exclude(status=Turn.Status.FINISHED)))


class Run(models.Model):
    """What came of one due time, one press of Run now, or one delivery."""

    class Status(models.TextChoices):
        RUNNING = "running", _("running")
        FINISHED = "finished", _("finished")
        FAILED = "failed", _("failed")
        CANCELLED = "cancelled", _("cancelled")
        SKIPPED = "skipped", _("skipped")

    schedule = models.ForeignKey(Schedule, models.CASCADE, null=True, related_name="runs", db_index=False)
    trigger = models.ForeignKey(Trigger, models.CASCADE, null=True, related_name="runs", db_index=False)
    occasion = models.CharField(max_length=100, help_text=_("Names the due time or the delivery."))
    due_at = models.DateTimeField(null=True)
    status = models.CharField(max_length=10, choices=Status)
    detail = models.TextField(blank=True)
    thread = models.UUIDField(null=True)
    message = models.UUIDField(null=True, help_text=_("Its prompt."))
    created_at = models.DateTimeField(default=timezone.now)

    objects = RunQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["schedule", "occasion"], name="one_run_per_due_time"),
            models.UniqueConstraint(fields=["trigger", "occasion"], name="one_run_per_delivery"),
        ]
        indexes = [models.Index(fields=["status"], condition=Q(status="running"), name="run_going")]

    def __str__(self) -> str:
        return self.occasion
