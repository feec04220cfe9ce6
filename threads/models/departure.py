from django.conf import settings
from django.db import models


class Departure(models.Model):
    """An account that is closed, and is being deleted in batches. The row goes with the account."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.pk)
