from django.contrib.auth.base_user import AbstractBaseUser
from django.db import models
from django.urls import reverse


class Ticket(models.Model):
    subject = models.CharField(max_length=200)
    description = models.TextField()
    opened_at = models.DateTimeField(auto_now_add=True)
    is_closed = models.BooleanField(default=False, editable=False)
    resolution = models.TextField(blank=True, editable=False)

    class Meta:
        ordering = ["is_closed", "-id"]

    def __str__(self) -> str:
        return self.subject

    def get_absolute_url(self) -> str:
        return reverse("ticket", args=[self.pk])

    def close(self, resolution: str) -> str:
        """Says what happened. Of two who close a ticket at once, the first one's resolution stays."""
        still_open = Ticket.objects.filter(pk=self.pk, is_closed=False)
        if still_open.update(is_closed=True, resolution=resolution):
            return f"Ticket {self.pk} is now closed."
        return f"Ticket {self.pk} was already closed, and keeps its earlier resolution."


def role_on_ticket(ticket: Ticket, user: AbstractBaseUser) -> str:
    """Everyone with an account is on the support team, and may write in any ticket's thread."""
    return "editor"
