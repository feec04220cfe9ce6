from typing import Any

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from agentsite import schema
from agentsite.accounts.models import User


class Command(BaseCommand):
    help = "Turns off two-factor sign-in for a user who has lost the app, passkeys and recovery codes."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", metavar="USER")

    def handle(self, *, username: str, **options: Any) -> None:
        schema.bring_up_to_date()
        user = User.objects.filter(username=User.normalize_username(username)).first()
        if user is None:
            raise CommandError(f"There is no user {username!r}.")
        Authenticator.objects.filter(user=user).delete()
        self.stdout.write(f"{user.username} now signs in with a password alone.")
        if settings.AGENTSITE_REQUIRE_TWO_FACTOR:
            self.stdout.write("They must then set up a new second factor, which this site requires.")
