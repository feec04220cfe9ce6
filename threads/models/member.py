from typing import Self

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from threads.models.role import Role
from threads.models.thread import Thread
from threads.users import UserId


class MemberQuerySet(models.QuerySet["Member"]):
    def listed_for(self, user_id: UserId) -> Self:
        """One person's thread list, latest activity first."""
        listed = self.filter(user_id=user_id, active_at__isnull=False, thread__deleted_at=None)
        return listed.select_related("thread").order_by("-active_at")


class Member(models.Model):
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    role = models.CharField(_("role"), max_length=10, choices=Role)
    direct_role = models.CharField(
        max_length=10,
        choices=Role,
        blank=True,
        help_text=_("The role that they hold apart from the project's."),
    )
    group_role = models.CharField(  # noqa: DJ001
        max_length=10,
        choices=Role,
        null=True,
        blank=True,
        help_text=_("The highest role that one of the thread's groups gives them."),
    )
    began = models.BooleanField(
        default=False, help_text=_("They began the thread, so the search index has it on their shelf.")
    )
    # The thread's own, copied so that one index gives a person's list in order.
    active_at = models.DateTimeField(null=True, blank=True)
    pinned = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)
    unread = models.BooleanField(default=False)
    read_seq = models.BigIntegerField(
        null=True,
        blank=True,
        help_text=_("While it is unread: the thread's seq when they were last up to date."),
    )

    objects = MemberQuerySet.as_manager()

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        constraints = [models.UniqueConstraint(fields=["thread", "user"], name="one_role_per_member")]
        indexes = [
            models.Index(fields=["user", "-active_at"], name="member_list"),
            models.Index(
                fields=["user", "-active_at"], condition=models.Q(pinned=True), name="member_pinned"
            ),
            models.Index(
                fields=["user", "-active_at"], condition=models.Q(archived=True), name="member_archived"
            ),
            # SQLite prefers it to `member_list` only if it holds every column that the query names.
            models.Index(
                fields=["user", "thread", "began"], condition=models.Q(began=False), name="member_joined"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"
