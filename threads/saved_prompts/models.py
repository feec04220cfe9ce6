import re
from typing import Self

from django.conf import settings
from django.contrib.auth.models import Group
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.models.ids import new_id
from threads.models.role import Role
from threads.users import UserId, group_places, has_groups

NAME_LENGTH = 50
BLANK = re.compile(r"\{\{([^{}\n]{1,60})\}\}")


class SavedPrompt(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    # `hand_over_prompts` deals with these. A cascade would have chosen its rows before that ran.
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.DO_NOTHING, related_name="+", verbose_name=_("owner"), db_index=False
    )
    name = models.CharField(_("name"), max_length=NAME_LENGTH, help_text=_("What is typed after the slash."))
    text = models.TextField(_("text"))
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        default_permissions = ("view", "delete")
        verbose_name = _("saved prompt")
        verbose_name_plural = _("saved prompts")
        constraints = [models.UniqueConstraint(fields=["owner", "name"], name="one_saved_prompt_per_name")]

    def __str__(self) -> str:
        return f"/{self.name}"

    @property
    def blanks(self) -> list[str]:
        return [*filter(None, dict.fromkeys(name.strip() for name in BLANK.findall(self.text)))]


class PromptShareQuerySet(models.QuerySet["PromptShare"]):
    def held_by(self, user_id: UserId) -> Self:
        """Their own and their groups'."""
        theirs = models.Q(user=user_id)
        if has_groups():
            theirs |= models.Q(group__in=group_places().filter(of_user=user_id).values("of_group"))
        return self.filter(theirs)


class PromptShare(models.Model):
    """A person or a group that may use a saved prompt, or also edit it."""

    prompt = models.ForeignKey(SavedPrompt, models.CASCADE, related_name="shares", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    group = models.ForeignKey(Group, models.CASCADE, null=True, related_name="+")
    role = models.CharField(_("role"), max_length=10, choices=Role)

    objects = PromptShareQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        verbose_name = _("share of a saved prompt")
        verbose_name_plural = _("shares of saved prompts")
        constraints = [
            models.UniqueConstraint(fields=["prompt", "user"], name="one_prompt_share_per_person"),
            models.UniqueConstraint(fields=["prompt", "group"], name="one_prompt_share_per_group"),
            models.CheckConstraint(
                condition=models.Q(user=None, group__isnull=False) | models.Q(user__isnull=False, group=None),
                name="prompt_share_is_a_person_or_a_group",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.user or self.group} ({self.role})"
