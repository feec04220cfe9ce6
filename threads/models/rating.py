from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.models.message import Message
from threads.models.thread import Thread


class Thumb(models.TextChoices):
    UP = "up", _("up")
    DOWN = "down", _("down")


class Rating(models.Model):
    """One person's thumb on one answer. Other members don't see it, so it is no event of the thread."""

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="ratings", verbose_name=_("thread"))
    message = models.ForeignKey(Message, models.CASCADE, related_name="ratings", db_index=False)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("user")
    )
    thumb = models.CharField(_("thumb"), max_length=4, choices=Thumb)
    rated_at = models.DateTimeField(_("rated"), default=timezone.now, db_index=True)

    class Meta:
        verbose_name = _("rating")
        verbose_name_plural = _("ratings")
        constraints = [models.UniqueConstraint(fields=["message", "user"], name="one_rating_per_person")]

    def __str__(self) -> str:
        return f"{self.user} ({self.thumb})"
