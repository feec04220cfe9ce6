from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.models.group_share import GroupShare
from threads.models.ids import new_id
from threads.models.role import Role


class Project(models.Model):
    """A folder of threads that share instructions, members and MCP servers."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    name = models.CharField(_("name"), max_length=200)
    instructions = models.TextField(_("instructions"), blank=True)
    mcp_servers = models.ManyToManyField(
        "threads.McpServer", blank=True, related_name="projects", verbose_name=_("MCP servers")
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    unsettled_since = models.DateTimeField(
        null=True, blank=True, help_text=_("When its members changed, until every thread has followed.")
    )

    class Meta:
        verbose_name = _("project")
        verbose_name_plural = _("projects")

    def __str__(self) -> str:
        return self.name


class ProjectMember(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    role = models.CharField(_("role"), max_length=10, choices=Role)
    direct_role = models.CharField(  # noqa: DJ001
        max_length=10,
        choices=Role,
        null=True,
        blank=True,
        help_text=_("The role that they hold apart from groups. Null unless a group gives them one."),
    )

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        constraints = [
            models.UniqueConstraint(fields=["project", "user"], name="one_role_per_project_member")
        ]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"

    @property
    def own_role(self) -> str:
        """Empty for someone who is a member only through a group."""
        return self.role if self.direct_role is None else self.direct_role


class ProjectGroup(GroupShare):
    project = models.ForeignKey(Project, models.CASCADE, related_name="groups", db_index=False)

    class Meta(GroupShare.Meta):
        verbose_name = _("group of a project")
        verbose_name_plural = _("groups of projects")
        constraints = [
            models.UniqueConstraint(fields=["project", "group"], name="one_role_per_project_group")
        ]
