from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from sessions_core.parts import AttachmentShape, Mention, Part, PlanEntry, result_files, text_of
from threads.models.ids import new_id
from threads.models.json_types import Aside, MessageError
from threads.models.thread import Thread
from threads.models.turn import Turn
from threads.models.user_zone import ZONE_LENGTH

CLIENT_ID_LENGTH = 200


class MessageQuerySet(models.QuerySet["Message"]):
    def branch(self) -> Self:
        """The active branch, oldest first."""
        return self.filter(position__isnull=False).order_by("position")

    def queued(self) -> Self:
        """Notes first, since they join the branch before the next prompt does."""
        turn = models.F("turn__number").asc(nulls_first=True)
        return self.filter(status=Message.Status.QUEUED).order_by(turn, "seq")

    def waiting_notes(self) -> Self:
        return self.filter(status=Message.Status.QUEUED, note=True).order_by("created_at", "id")

    def without_notes(self) -> Self:
        return self.exclude(note=True)

    def streaming(self) -> Self:
        return self.filter(status=Message.Status.STREAMING)


class Message(models.Model):
    """A node of a thread's tree. While it streams, its latest parts are in the log: see `log.overlay`."""

    class Role(models.TextChoices):
        USER = "user", _("user")
        ASSISTANT = "assistant", _("assistant")

    class Status(models.TextChoices):
        QUEUED = "queued", _("queued")
        STREAMING = "streaming", _("streaming")
        COMPLETE = "complete", _("complete")
        CANCELLED = "cancelled", _("cancelled")
        INTERRUPTED = "interrupted", _("interrupted")
        FAILED = "failed", _("failed")

    class Ending(models.TextChoices):
        """The reasons for which a turn leaves an answer that is complete, but not all that was asked for."""

        MAX_TOKENS = "max_tokens", _("The answer was cut off at the token limit.")
        MAX_STEPS = "max_steps", _("The agent stopped at its step limit.")
        REFUSAL = "refusal", _("The model refused, or its provider blocked the answer.")

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="messages", db_index=False)
    # A tree is only ever deleted whole, in batches, and a cascade would walk it one level at a time.
    parent = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, blank=True, related_name="children", db_constraint=False
    )
    position = models.PositiveIntegerField(
        null=True, blank=True, help_text=_("Its place on the active branch; empty when queued or on another.")
    )
    left_seq = models.BigIntegerField(
        null=True, blank=True, help_text=_("The thread's seq when it last left the active branch.")
    )
    version = models.PositiveIntegerField(default=1, help_text=_("Its number among its parent's children."))
    versions = models.PositiveIntegerField(default=1, help_text=_("How many children its parent has."))
    turn = models.ForeignKey(Turn, models.SET_NULL, null=True, blank=True, related_name="messages")
    role = models.CharField(_("role"), max_length=10, choices=Role)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    status = models.CharField(_("status"), max_length=12, choices=Status)
    note = models.BooleanField(
        _("note"), null=True, blank=True, help_text=_("Written to the other members. It has no turn.")
    )
    parts = models.JSONField(default=list, blank=True)
    mentions: "models.JSONField[list[Mention], list[Mention]]" = models.JSONField(
        default=list, blank=True, help_text=_("Other threads, with their summaries.")
    )
    attachments: "models.JSONField[list[AttachmentShape], list[AttachmentShape]]" = models.JSONField(
        default=list, blank=True, help_text=_("The shapes of its files.")
    )
    plan: "models.JSONField[list[PlanEntry] | None, list[PlanEntry] | None]" = models.JSONField(
        null=True, blank=True, help_text=_("The last plan that this answer set.")
    )
    error: "models.JSONField[MessageError | None, MessageError | None]" = models.JSONField(
        null=True, blank=True
    )
    output = models.JSONField(
        _("output"), null=True, blank=True, help_text=_("An answer's JSON, which fits its prompt's schema.")
    )
    # Null, since SQLite copies a whole table to add a column that isn't.
    ending = models.CharField(_("ending"), max_length=20, choices=Ending, null=True, blank=True)  # noqa: DJ001
    model = models.CharField(_("model"), max_length=300, blank=True)
    zone = models.CharField(  # noqa: DJ001
        max_length=ZONE_LENGTH, null=True, blank=True, help_text=_("The time zone of whoever asked for it.")
    )
    aside: "models.JSONField[Aside | None, Aside | None]" = models.JSONField(
        null=True, blank=True, help_text=_("Of a note that was posted back from a fork.")
    )
    client_id = models.CharField(max_length=CLIENT_ID_LENGTH, blank=True)
    seq = models.BigIntegerField(default=0, help_text=_("The row holds every event up to this one."))
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    objects = MessageQuerySet.as_manager()

    class Meta:
        verbose_name = _("message")
        verbose_name_plural = _("messages")
        constraints = [
            models.UniqueConstraint(fields=["thread", "position"], name="one_active_branch"),
            models.UniqueConstraint(
                fields=["thread", "author", "client_id"],
                condition=~models.Q(client_id=""),
                name="one_message_per_client_id",
            ),
        ]
        indexes = [
            models.Index(fields=["thread", "status"], name="message_status"),
            models.Index(fields=["thread", "client_id"], name="message_client_id"),
        ]

    def __str__(self) -> str:
        return self.text[:60]

    @property
    def text(self) -> str:
        return text_of(self.parts)

    @property
    def files(self) -> list[AttachmentShape]:
        """A prompt's attachments, or the files that an answer's tools returned."""
        return [*self.attachments, *result_files(self.parts)]

    @property
    def work(self) -> list[Part]:
        """The parts that come from the model and its tools, without the site's own notices."""
        return [part for part in self.parts if part["type"] != "notice"]
