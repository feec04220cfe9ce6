from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from agentsite.backups.archive import BackupError
from agentsite.backups.site import restore
from agentsite.settings.data_folder import secret_key


class Command(BaseCommand):
    help = "Puts a backup in place of a SQLite site's data, which it keeps. The server may be running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a file that `backup` wrote")

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            kept = restore(file)
        except BackupError as error:
            raise CommandError(error) from None
        self.stdout.write(f"Restored {file}")
        if kept:
            self.stdout.write(f"What it replaced is in {kept}")
        if secret_key(settings.AGENTSITE_DATA_DIR) != settings.SECRET_KEY:
            self.stdout.write(
                "Its secret key applies from the next start, unless AGENTSITE_SECRET_KEY is set."
            )
