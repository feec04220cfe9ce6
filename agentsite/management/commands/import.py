import io
import sys
import time
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from agentsite import schema
from agentsite.accounts.models import User
from threads.refusals import Refusal
from threads.transfer.importer import import_file
from threads.transfer.report import Report

PROGRESS_SECONDS = 2


class Command(BaseCommand):
    help = (
        "Imports an export of ChatGPT, Claude, Open WebUI, LibreChat or agentsite. The server may be running."
    )
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the export, as JSON or zip")
        parser.add_argument("--user", required=True, help="who will own the threads")

    def handle(self, *, file: Path, user: str, **options: Any) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # A title may not fit the locale.
        schema.bring_up_to_date()
        if (owner := User.objects.filter(username=User.normalize_username(user)).first()) is None:
            raise CommandError(f"There is no user {user!r}.")
        self._shown_at = time.monotonic()
        try:
            with file.open("rb") as content:
                report = import_file(content, owner, self._show)
        except (Refusal, OSError) as error:
            raise CommandError(error) from None
        self.stdout.write("\n".join([report.summary(), *report.notes]))

    def _show(self, report: Report) -> None:
        if time.monotonic() - self._shown_at >= PROGRESS_SECONDS:
            self._shown_at = time.monotonic()
            self.stdout.write(f"{report.done:,} of {report.total:,} conversations")
            self.stdout.flush()
