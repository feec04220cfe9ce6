from django.db import models

from threads.models.message import Message
from threads.models.thread import Thread


class SearchEntry(models.Model):
    """The words of one title or finished message, which the database's full-text index covers.

    A long message has further entries, its *pieces*, so that no write to the index is large. A piece that has
    lost its message is discarded, and waits to be deleted.

    On SQLite, triggers feed that index: a migration that remakes this table must make them again.
    """

    source = models.UUIDField(unique=True, help_text="The message's id, or for a title the thread's.")
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="+")
    message = models.ForeignKey(Message, models.CASCADE, null=True, blank=True, related_name="+")
    shelf = models.BigIntegerField(help_text="The part of the index that holds the thread. It never changes.")
    terms = models.TextField(blank=True)
    # Null, since SQLite remakes a table to add a column that isn't.
    whole = models.BooleanField(null=True, help_text="Empty while `actions.indexing` has words to add.")

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=models.Q(whole=None), name="entry_incomplete"),
            models.Index(
                fields=["shelf"], condition=models.Q(source=models.F("thread")), name="entry_shelves"
            ),
        ]

    def __str__(self) -> str:
        return str(self.source)
