from django.db import models

from threads.models.thread import Thread


class Event(models.Model):
    """One numbered change to a thread, stored as the frame that lean feeds get."""

    pk = models.CompositePrimaryKey("thread_id", "seq")
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="events", db_index=False)
    seq = models.BigIntegerField()
    type = models.CharField(max_length=30)
    frame = models.TextField()
    created_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.seq} {self.type}"
