from typing import Self
from uuid import UUID

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from sessions_core.parts import PlanEntry
from threads import times
from threads.models.agent import DEFAULT_AGENT
from threads.models.ids import new_id
from threads.models.json_types import Compaction, Comparison, ContextFill, OpenQuestion, Origin

TITLE_LENGTH = 200


class ThreadQuerySet(models.QuerySet["Thread"]):
    def existing(self) -> Self:
        return self.filter(deleted_at=None)

    def trashed(self) -> Self:
        """Those in the trash. A subagent's thread goes with its parent, and isn't among them."""
        return self.filter(trashed_at__isnull=False, deleted_at__gt=timezone.now())

    def kept(self) -> Self:
        """Those that exist, or may come back from the trash."""
        return self.exclude(deleted_at__lte=timezone.now())

    def readable_from(self, thread_id: UUID | str) -> Self:
        """Those that every member of that thread may read."""
        users = list(Thread.objects.filter(id=thread_id).values_list("members__user_id", flat=True))
        if not users or None in users:
            return self.none()
        # Asked of each thread that is found, so that nobody's history is listed.
        theirs = Thread.objects.filter(id=models.OuterRef("id"), members__user_id__in=users)
        shared = theirs.values("id").annotate(n=models.Count("*")).filter(n=len(users))
        return self.exclude(deleted_at__isnull=False).filter(models.Exists(shared))

    def below(self, thread: "Thread") -> Self:
        """Its subagents' threads and theirs, which have none of their own."""
        children = Thread.objects.filter(parent=thread).values("id")
        return self.filter(models.Q(parent=thread) | models.Q(parent__in=children))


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
    notes_wait = models.BooleanField(
        null=True, blank=True, help_text=_("Notes are queued, to join the branch after the answer.")
    )
    plan: "models.JSONField[list[PlanEntry], list[PlanEntry]]" = models.JSONField(default=list, blank=True)
    question: "models.JSONField[OpenQuestion | None, OpenQuestion | None]" = models.JSONField(
        null=True, blank=True
    )

    wakes_at = models.DateTimeField(_("wakes"), null=True, blank=True)

    agent = models.SlugField(_("agent"), default=DEFAULT_AGENT, db_index=False)
    model = models.CharField(  # noqa: DJ001
        _("model"), max_length=300, null=True, blank=True, help_text=_("Picked in place of the agent's own.")
    )
    comparison: "models.JSONField[Comparison | None, Comparison | None]" = models.JSONField(
        null=True, blank=True, help_text=_("The answers that stand side by side.")
    )
    project = models.ForeignKey(
        "threads.Project",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="threads",
        verbose_name=_("project"),
    )
    parent = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="children", help_text=_("Of a subagent.")
    )
    origin: "models.JSONField[Origin | None, Origin | None]" = models.JSONField(
        null=True, blank=True, help_text=_("Of a fork: the thread and the message that it was copied from.")
    )
    instructions = models.TextField(
        _("instructions"), blank=True, help_text=_("The system message of an OpenAI-compatible client.")
    )
    allowed_tools = models.JSONField(default=list, blank=True, help_text=_("Approved for the whole thread."))
    allowed_digests = models.JSONField(
        null=True, blank=True, help_text=_("By name, a digest of each of those tools as it was approved.")
    )
    context: "models.JSONField[ContextFill | None, ContextFill | None]" = models.JSONField(
        null=True, blank=True, help_text=_("How full the model's window was last.")
    )
    compaction: "models.JSONField[Compaction | None, Compaction | None]" = models.JSONField(
        null=True, blank=True, help_text=_("The summary that the model gets in place of older messages.")
    )
    bookmark = models.JSONField(
        null=True, blank=True, help_text=_("An outside agent's own session, and how far it has seen.")
    )

    seq = models.BigIntegerField(default=0, help_text=_("The number of the latest event."))
    generation = models.BigIntegerField(default=0, help_text=_("Raised whenever a turn loses its claim."))
    written = models.BigIntegerField(
        default=0,
        help_text=_("How many journal writes this generation holds, so that none is applied twice."),
    )

    created_at = models.DateTimeField(_("created"), default=timezone.now, db_index=True)
    active_at = models.DateTimeField(_("last activity"), null=True, blank=True, db_index=True)
    trashed_at = models.DateTimeField(_("moved to the trash"), null=True, blank=True)
    # Any value hides the thread. In the trash it is the day on which the deletion becomes final, so that the
    # purge finds what is due in one range of this index, however full the trash is.
    deleted_at = models.DateTimeField(null=True, blank=True, db_index=True)

    objects = ThreadQuerySet.as_manager()

    class Meta:
        verbose_name = _("thread")
        verbose_name_plural = _("threads")
        indexes = [
            models.Index(
                fields=["wakes_at"], condition=models.Q(wakes_at__isnull=False), name="thread_sleeping"
            )
        ]
        permissions = [("read_others_threads", "Can read other people’s threads")]

    def __str__(self) -> str:
        """Never the preview: the admin shows this to staff who may not read the thread."""
        return self.title or _("Untitled thread of %s") % f"{times.local(self.created_at):%Y-%m-%d %H:%M}"

    @property
    def label(self) -> str:
        """What its members call it."""
        return self.title or self.preview or str(self.id)

    @property
    def root(self) -> "Thread":
        """The top of its tree of subagents, which is the thread that people write in."""
        return self.parent.root if self.parent else self


class TrashedThread(Thread):
    """Gives the trash a page of its own in the admin, under the permissions of threads."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = _("thread in the trash")
        verbose_name_plural = _("trash")


class SleepingThread(Thread):
    """Gives sleeping turns a page of their own in the admin, under the permissions of threads."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = _("sleeping thread")
        verbose_name_plural = _("sleeping threads")
