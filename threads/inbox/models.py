from typing import Self

from django.conf import settings
from django.contrib.auth.models import Group
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.inbox.groups import places
from threads.models import Member, Message, Role, Thread
from threads.users import UserId

KEY_LENGTH = 200


class Kind(models.TextChoices):
    MENTION = "mention", _("mention")
    QUESTION = "question", _("question")
    APPROVAL = "approval", _("approval")
    SHARED = "shared", _("shared")
    FAILED = "failed", _("failed")
    FINISHED = "finished", _("finished")
    NOTICE = "notice", _("notice")


NEWS = [Kind.MENTION, Kind.SHARED, Kind.FAILED, Kind.FINISHED]
"""These go when their thread is read, and are hidden while it is muted."""


class ApprovalRecord(models.Model):
    """One call that a group had to approve. It keeps names as text, and so outlives all that it names."""

    class Decision(models.TextChoices):
        PENDING = "pending", _("pending")
        APPROVED = "approved", _("approved")
        REJECTED = "rejected", _("rejected")
        WITHDRAWN = "withdrawn", _("withdrawn, as the turn ended")
        NOBODY = "nobody", _("refused, as nobody was left to decide")

    class Run(models.TextChoices):
        NEVER = "never", _("not run")
        STARTED = "started", _("started, with no result recorded")
        DONE = "done", _("ran")
        FAILED = "failed", _("ran and failed")

    question = models.UUIDField(unique=True)
    thread_id = models.UUIDField(_("thread"), db_index=True)
    turn_id = models.UUIDField(_("turn"))
    call = models.TextField(_("call"))
    prompt = models.ForeignKey(Message, models.SET_NULL, null=True, related_name="+")
    agent = models.CharField(_("agent"), max_length=100)
    tool = models.TextField(_("tool"))
    arguments = models.TextField(_("arguments"))
    asker = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    asked_by = models.TextField(_("asked by"))
    asked_at = models.DateTimeField(_("asked"), default=timezone.now)
    group = models.ForeignKey(Group, models.SET_NULL, null=True, related_name="+")
    group_name = models.CharField(_("group"), max_length=150)
    decision = models.CharField(
        _("decision"), max_length=10, choices=Decision, default=Decision.PENDING, db_index=True
    )
    decided_by = models.TextField(_("decided by"), blank=True)
    decided_at = models.DateTimeField(_("decided"), null=True)
    run = models.CharField(_("outcome"), max_length=10, choices=Run, default=Run.NEVER)
    ran_at = models.DateTimeField(_("started"), null=True)

    class Meta:
        verbose_name = _("approval")
        verbose_name_plural = _("approvals")
        default_permissions = ("view",)

    def __str__(self) -> str:
        return f"{self.tool} ({self.asked_by})"


class MutedThread(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "thread"], name="muted_once")]
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.thread_id)


class InboxMailOptOut(models.Model):
    """This person wants no mail about their inbox."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.pk)


class ItemQuerySet(models.QuerySet["InboxItem"]):
    def annotated(self) -> Self:
        """With the person's `role` in the thread, and whether it is `muted` and they may `decide`."""
        theirs = {"user": OuterRef("user"), "thread": OuterRef("thread")}
        return self.annotate(
            role=models.Subquery(Member.objects.filter(**theirs).values("role")),
            muted=Exists(MutedThread.objects.filter(**theirs)),
            decide=Exists(
                places().filter(place_user=OuterRef("user"), place_group=OuterRef("approval__group"))
            ),
        )

    def shown(self) -> Self:
        """Access is checked at every read, so an item that is left behind tells nothing."""
        asks = Q(kind__in=[Kind.QUESTION, Kind.APPROVAL])
        member = Q(approval=None) & (Q(role__in=[Role.EDITOR, Role.OWNER]) | Q(role=Role.VIEWER) & ~asks)
        return (
            self.annotated()
            .filter(Q(thread=None) | member | Q(decide=True), held=False, thread__deleted_at=None)
            .exclude(kind__in=NEWS, muted=True)
        )

    def shown_to(self, user_id: UserId) -> Self:
        return self.filter(user_id=user_id).shown()


class InboxItem(models.Model):
    """It holds no words of its thread. They are read when it is shown."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=KEY_LENGTH, help_text=_("A newer item replaces one with its key."))
    kind = models.CharField(max_length=10, choices=Kind)
    thread = models.ForeignKey(Thread, models.CASCADE, null=True, related_name="+", db_index=False)
    message = models.ForeignKey(Message, models.CASCADE, null=True, related_name="+")
    approval = models.ForeignKey(ApprovalRecord, models.CASCADE, null=True, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    text = models.TextField(blank=True, help_text=_("Of a notice."))
    url = models.TextField(blank=True, help_text=_("Of a notice."))
    held = models.BooleanField(default=False, help_text=_("Not shown yet, since its person may be watching."))
    created_at = models.DateTimeField(default=timezone.now)
    mail_at = models.DateTimeField(null=True, help_text=_("Empty once it is seen or mailed."))

    objects = ItemQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_item_per_key")]
        indexes = [
            models.Index(fields=["thread", "user"], name="item_of_thread"),
            models.Index(fields=["user", "-created_at"], name="item_list"),
            models.Index(fields=["created_at"], condition=Q(held=True), name="item_held"),
            models.Index(fields=["mail_at"], condition=Q(mail_at__isnull=False), name="item_to_mail"),
        ]
        default_permissions = ()

    def __str__(self) -> str:
        return self.key


class InboxBacklog(models.Model):
    """An item that more people get than one transaction should write."""

    user_ids = models.JSONField()
    item = models.JSONField(help_text=_("The values of its fields."))

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.pk)
