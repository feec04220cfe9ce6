from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.models.ids import new_id
from threads.models.message import Message
from threads.models.thread import Thread


class Exchange(models.Model):
    """One request of an OpenAI client. It has a turn of its own, which holds all that it is answered."""

    id = models.UUIDField(primary_key=True, default=new_id, editable=False)
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    message = models.ForeignKey(
        Message, models.CASCADE, related_name="+", help_text=_("The first of its turn's messages.")
    )
    model = models.CharField(max_length=300, help_text=_("An agent or a model, as the client named it."))
    digest = models.CharField(
        max_length=64, blank=True, help_text=_("Of the conversation, if the client sent all of it.")
    )
    system = models.TextField(blank=True, help_text=_("The system messages that a later response inherits."))
    echo: "models.JSONField[dict[str, Any] | None, dict[str, Any] | None]" = models.JSONField(
        null=True, blank=True, help_text=_("Of a stored response: what it repeats of its request.")
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.id)

    def call_id(self, index: int) -> str:
        """What the client knows one of its calls by. Providers' own ids repeat from thread to thread."""
        return f"call_{self.id.hex}_{index}"
