from django.conf import settings
from django.db import models

ZONE_LENGTH = 64


class UserZone(models.Model):
    """The time zone that a user's latest prompt named."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    name = models.CharField(max_length=ZONE_LENGTH)

    def __str__(self) -> str:
        return self.name
