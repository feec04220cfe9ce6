from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from sessions_core.model import Usage
from sessions_core.options import Options
from threads.models.ids import new_id
from threads.models.ordered_json import OrderedDecoder, OrderedEncoder
from threads.models.thread import Thread
from threads.users import UserId

ACTIVE = ["ready", "running", "waiting"]


class TurnQuerySet(models.QuerySet["Turn"]):
    def active(self) -> Self:
        return self.filter(status__in=ACTIVE)

    def wanting_slot(self, user_id: UserId) -> Self:
        """Those that count towards a user's concurrency limit."""
        return self.filter(user_id=user_id, status__in=["ready", "running"], thread__parent=None)

    def abandoned(self) -> Self:
        """Active turns of subagents' subagents, where the one in between has stopped."""
        between = Thread.objects.filter(id=models.OuterRef("thread__parent"), status=Thread.Status.IDLE)
        return self.active().filter(models.Exists(between.exclude(parent=None)))

    def queued(self) -> Self:
        return self.filter(status=Turn.Status.QUEUED).order_by("number")


class Turn(models.Model):
    """The agent's work on one prompt. An active turn always has one streaming message."""

    class Status(models.TextChoices):
        QUEUED = "queued", _("queued")
        READY = "ready", _("ready")
        RUNNING = "running", _("running")
        WAITING = "waiting", _("waiting")
        FINISHED = "finished", _("finished")

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="turns", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    number = models.BigIntegerField(
        help_text=_("The thread's seq when it was queued, which orders the queue.")
    )
    status = models.CharField(
        _("status"), max_length=10, choices=Status, default=Status.QUEUED, db_index=True
    )
    owner = models.UUIDField(null=True, blank=True, help_text=_("The process that runs it."))
    continuations = models.PositiveSmallIntegerField(
        default=0, help_text=_("How many interrupted turns in a row it continues.")
    )
    steers = models.BooleanField(
        default=False, help_text=_("While queued: it joins the running turn if it can.")
    )
    agent = models.SlugField(
        _("agent"), blank=True, db_index=False, help_text=_("As it was when the turn was made.")
    )
    thread_agent = models.SlugField(  # noqa: DJ001
        null=True, blank=True, db_index=False, help_text=_("The thread's own agent at that time.")
    )
    picked_model = models.CharField(  # noqa: DJ001
        max_length=300, null=True, blank=True, help_text=_("Picked in place of the agent's own.")
    )
    thread_model = models.CharField(  # noqa: DJ001
        max_length=300, null=True, blank=True, help_text=_("The thread's own pick at that time.")
    )
    compared_with = models.CharField(  # noqa: DJ001
        max_length=300, null=True, blank=True, help_text=_("The other model, if two answer side by side.")
    )
    admitted = models.BooleanField(
        default=False, help_text=_("Its user's quotas were checked, and it has not waited since.")
    )
    answer = models.JSONField(
        null=True,
        blank=True,
        help_text=_("What a person said to the question that it last asked while running."),
    )
    options: "models.JSONField[Options | None, Options | None]" = models.JSONField(
        null=True,
        blank=True,
        encoder=OrderedEncoder,
        decoder=OrderedDecoder,
        help_text=_("What a program asked of it, such as a schema for the answer."),
    )
    held_calls: "models.JSONField[list[str] | None, list[str] | None]" = models.JSONField(
        null=True, blank=True, help_text=_("The ids of the calls that wait for a time, or for a program.")
    )
    was_to_wake_at = models.DateTimeField(
        null=True, blank=True, help_text=_("Until when it was to sleep, if a prompt ended it first.")
    )
    reason = models.CharField(_("reason"), max_length=20, blank=True)

    model = models.CharField(_("model"), max_length=300, blank=True)
    input_tokens = models.BigIntegerField(default=0)
    output_tokens = models.BigIntegerField(default=0)
    cache_read_tokens = models.BigIntegerField(default=0, db_default=0)
    cache_write_tokens = models.BigIntegerField(default=0, db_default=0)

    created_at = models.DateTimeField(_("created"), default=timezone.now)
    ready_at = models.DateTimeField(null=True, blank=True)
    claimed_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = TurnQuerySet.as_manager()

    class Meta:
        verbose_name = _("turn")
        verbose_name_plural = _("turns")
        constraints = [
            models.UniqueConstraint(
                fields=["thread"], condition=models.Q(status__in=ACTIVE), name="one_active_turn"
            )
        ]
        indexes = [
            models.Index(fields=["thread", "status", "number"], name="turn_queue"),
            models.Index(fields=["user", "status"], name="turn_of_user"),
        ]

    def __str__(self) -> str:
        return str(self.id)

    @property
    def usage(self) -> Usage:
        return Usage(self.input_tokens, self.output_tokens, self.cache_read_tokens, self.cache_write_tokens)

    def count(self, usage: Usage) -> None:
        self.input_tokens += usage.input_tokens
        self.output_tokens += usage.output_tokens
        self.cache_read_tokens += usage.cache_read_tokens
        self.cache_write_tokens += usage.cache_write_tokens
