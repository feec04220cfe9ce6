from django.contrib.auth.models import Group
from django.db import models
from django.utils.translation import gettext_lazy as _

from threads.models.role import Role
from threads.models.thread import Thread


class GroupShare(models.Model):
    """A role for all the people of a group. Each of them also gets a member's row, which is what counts."""

    # A deleted group leaves its row behind until its people have lost their roles.
    group = models.ForeignKey(Group, models.SET_NULL, null=True, related_name="+", db_index=False)
    role = models.CharField(_("role"), max_length=10, choices=Role)
    followed = models.CharField(
        max_length=32, blank=True, help_text=_("A digest of the group's people when they last got rows.")
    )

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["group", "followed"], name="%(class)s_followed")]

    def __str__(self) -> str:
        return _("group %(group)s (%(role)s)") % {"group": self.group, "role": self.role}


class ThreadGroup(GroupShare):
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="groups", db_index=False)

    class Meta(GroupShare.Meta):
        verbose_name = _("group of a thread")
        verbose_name_plural = _("groups of threads")
        constraints = [models.UniqueConstraint(fields=["thread", "group"], name="one_role_per_thread_group")]
