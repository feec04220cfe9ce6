from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from threads.models.link import new_key
from threads.models.thread import Thread


class Link(models.Model):
    """Whoever knows the key may read the text of the thread's active branch."""

    thread = models.OneToOneField(Thread, models.CASCADE, primary_key=True, related_name="link")
    key = models.CharField(max_length=43, unique=True, default=new_key, editable=False)
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    signed_in = models.BooleanField(default=False, help_text=_("Only people who are signed in may read."))
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.thread)

    @property
    def works(self) -> bool:
        """Not while the person who made it is deactivated."""
        return self.made_by is None or self.made_by.is_active
