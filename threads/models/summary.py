from typing import cast

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.models.json_types import Compaction
from threads.models.message import Message
from threads.models.thread import Thread


class SummaryQuerySet(models.QuerySet["Summary"]):
    def latest_on_branch(self) -> "Summary | None":
        on_branch = self.filter(through__position__isnull=False).select_related("through")
        return on_branch.order_by("-through__position").first()


class Summary(models.Model):
    """What a branch says from its root through one message."""

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="summaries", verbose_name=_("thread"))
    through = models.OneToOneField(Message, models.CASCADE, related_name="summary")
    text = models.TextField(_("text"))
    model = models.CharField(_("model"), max_length=300)
    compacts = models.BooleanField(
        default=False, help_text=_("On its branch, the model gets it in place of the messages.")
    )
    provisional = models.BooleanField(
        default=False, db_default=False, help_text=_("Its last message was waiting, and may have gone on.")
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    objects = SummaryQuerySet.as_manager()

    class Meta:
        verbose_name = _("summary")
        verbose_name_plural = _("summaries")

    def __str__(self) -> str:
        return str(self.thread)

    def as_compaction(self) -> Compaction:
        """Only for one whose last message is on the active branch."""
        position = cast(int, self.through.position)
        return {"through": str(self.through_id), "position": position, "text": self.text}
