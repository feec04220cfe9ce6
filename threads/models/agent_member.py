from typing import Self

from django.conf import settings
from django.contrib.auth import get_user_model
from django.contrib.auth.models import Group
from django.db import models
from django.utils.translation import gettext_lazy as _

from threads.models.role import Role
from threads.users import UserId, has_groups


class AgentMemberQuerySet(models.QuerySet["AgentMember"]):
    def held_by(self, user_id: UserId | None) -> Self:
        """Their own places and their groups'. It reads their groups, and never a group's people."""
        if user_id is None:
            return self.filter(pk__isnull=True)
        theirs = models.Q(user=user_id)
        if has_groups():
            theirs |= models.Q(group__in=get_user_model()._base_manager.filter(pk=user_id).values("groups"))
        return self.filter(theirs)


class AgentMember(models.Model):
    """A person or a group that has a role in an own agent."""

    agent = models.ForeignKey("threads.Agent", models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    group = models.ForeignKey(Group, models.CASCADE, null=True, related_name="+")
    role = models.CharField(_("role"), max_length=10, choices=Role)

    objects = AgentMemberQuerySet.as_manager()

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        constraints = [
            models.UniqueConstraint(fields=["agent", "user"], name="one_role_per_agent_member"),
            models.UniqueConstraint(fields=["agent", "group"], name="one_role_per_agent_group"),
            models.CheckConstraint(
                condition=models.Q(user=None, group__isnull=False) | models.Q(user__isnull=False, group=None),
                name="agent_member_is_a_person_or_a_group",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.user or self.group} ({self.role})"
