import secrets
from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand
from django.db import transaction
from helpdesk.models import Ticket

TICKETS = {
    "The VPN drops every hour": (
        "Since Monday's update the VPN disconnects on the hour, on every laptop in the sales office. "
        "Reconnecting works at once, but calls are cut off."
    ),
    "Invoices print without the logo": (
        "The logo is in the preview, but the PDF has an empty box in its place. "
        "It began when we moved the images to the new file server."
    ),
    "The second-floor printer is offline": (
        "The printer shows error E52 and takes no jobs.\n\n"
        "Update: there was a torn sheet behind tray 2. We took it out and restarted the printer, "
        "and the waiting jobs have all printed."
    ),
}


class Command(BaseCommand):
    help = "Makes the user 'support' and a few tickets, the first time that it runs."

    @transaction.atomic
    def handle(self, *args: Any, **options: Any) -> None:
        if User.objects.filter(username="support").exists():
            self.stdout.write("Sign in as support. For a new password: manage.py changepassword support")
            return
        password = secrets.token_urlsafe(9)
        User.objects.create_user("support", password=password)
        for subject, description in TICKETS.items():
            Ticket.objects.create(subject=subject, description=description)
        self.stdout.write(f"Sign in as support, with the password {password}")
