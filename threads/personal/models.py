from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.models.ids import new_id


class Profile(models.Model):
    """What one person tells agents of themselves. Its row is also the lock on their memories."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("person")
    )
    instructions = models.TextField(_("instructions"), blank=True)

    class Meta:
        default_permissions = ("view", "delete")
        verbose_name = _("personal profile")
        verbose_name_plural = _("personal profiles")

    def __str__(self) -> str:
        return str(self.user)


class Memory(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    profile = models.ForeignKey(Profile, models.CASCADE, related_name="memories")
    text = models.TextField(_("text"))
    thread = models.ForeignKey(
        "threads.Thread",
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text=_("Where an agent saved it."),
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        default_permissions = ()
        verbose_name = _("memory")
        verbose_name_plural = _("memories")

    def __str__(self) -> str:
        """Never the text: the admin lists this before it deletes a profile or a user."""
        return str(self.id)
