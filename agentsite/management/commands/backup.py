from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from agentsite.backups.archive import BackupError
from agentsite.backups.site import back_up


class Command(BaseCommand):
    help = "Writes a SQLite site's database, secret key and uploads to one file. The server may be running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the zip file to write")

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            back_up(file)
        except BackupError as error:
            raise CommandError(error) from None
        self.stdout.write(f"Backed up to {file}")
