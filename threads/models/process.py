from django.db import models


class Process(models.Model):
    """A server process that may own turns, for as long as its heart beats."""

    id = models.UUIDField(primary_key=True)
    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    beat_at = models.DateTimeField()
    sessions = models.JSONField(default=list, help_text="Its live sessions, or the busiest of them.")
    session_count = models.PositiveIntegerField(default=0)

    class Meta:
        verbose_name_plural = "processes"

    def __str__(self) -> str:
        return f"{self.host}:{self.pid}"
