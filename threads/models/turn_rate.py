from django.conf import settings
from django.db import models
from django.utils import timezone


class TurnRate(models.Model):
    """A user's turns in the current minute. Its row is also the lock under which their turns are claimed."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    since = models.DateTimeField(default=timezone.now)
    turns = models.PositiveIntegerField(default=0)

    class Meta:
        db_table = "threads_pace"

    def __str__(self) -> str:
        return f"{self.turns} since {self.since}"
