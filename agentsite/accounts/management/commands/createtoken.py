from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction

from agentsite import schema
from agentsite.accounts.models import Token, User


class Command(BaseCommand):
    help = "Prints a new API token for a user, as the last line."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", metavar="USER")
        parser.add_argument("--create", action="store_true", help="create the user if there is none")
        parser.add_argument("--staff", action="store_true", help="make the user staff")

    def handle(self, *, username: str, create: bool, staff: bool, **options: Any) -> None:
        username = User.normalize_username(username)
        try:
            User._meta.get_field("username").clean(username, None)
        except ValidationError as error:
            raise CommandError(f"{username!r} can't be a username. {' '.join(error.messages)}") from None
        schema.bring_up_to_date()
        with transaction.atomic():
            user = User.objects.filter(username=username).first()
            if user is None and not create:
                raise CommandError(f"There is no user {username!r}. Add --create to make one.")
            user = user or User.objects.create_user(username)
            if not user.is_active:
                raise CommandError(f"{username!r} is deactivated, so a token would not work.")
            if staff:
                user.is_staff = True
                user.save(update_fields=["is_staff"])
            secret = Token.issue(user)
        self.stdout.write(secret)
