from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.models.ids import new_id
from threads.models.thread import Thread
from threads.users import UserId

NAME_LENGTH = 150


class AttachmentQuerySet(models.QuerySet["Attachment"]):
    def readable_by(self, user_id: UserId) -> Self:
        """An upload is its author's alone until it is sent, and from then on its threads' members'."""
        holders = Thread.objects.existing().filter(attachments=models.OuterRef("id"), members__user=user_id)
        return self.filter(models.Q(sent=False, author=user_id) | models.Exists(holders))


class Attachment(models.Model):
    """An uploaded file, and what a model can take of it. A fork shares it with the thread it came from."""

    class Kind(models.TextChoices):
        IMAGE = "image", _("image")
        TEXT = "text", _("text")
        UNUSABLE = "unusable", _("unusable")

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    threads = models.ManyToManyField(Thread, related_name="attachments", blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    sent = models.BooleanField(default=False, help_text=_("A prompt has taken it."))
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    size = models.BigIntegerField(_("size"))
    kind = models.CharField(max_length=10, choices=Kind)
    media_type = models.CharField(max_length=100, help_text=_("Told from its content."))
    note = models.TextField(blank=True, help_text=_("Why a model gets only part of it, or none."))
    file = models.FileField(upload_to="attachments/%Y/%m/")
    extract = models.FileField(
        upload_to="attachments/%Y/%m/", blank=True, help_text=_("Its text as UTF-8, or a smaller image.")
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    objects = AttachmentQuerySet.as_manager()

    class Meta:
        verbose_name = _("attachment")
        verbose_name_plural = _("attachments")

    def __str__(self) -> str:
        return self.name

    def extracted(self) -> bytes | None:
        """None if it is missing from the storage."""
        try:
            with self.extract.open() as extract:
                return bytes(extract.read())
        except FileNotFoundError:
            return None
