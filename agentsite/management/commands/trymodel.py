import asyncio
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from sessions_core.providers import ModelSpec
from threads.refusals import Refusal
from threads.runtime.trials import spec_named, trial_of

CHECK_SECONDS = 600
"""Long, since whoever waits can press Ctrl+C, and a large model on a CPU is slow."""


class Command(BaseCommand):
    help = "Sends a model a prompt, a tool loop, an image and a request for a title, and says what works."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "model",
            nargs="?",
            default="",
            help="provider:name, where the provider may be one of the admin (default: AGENTSITE_MODEL)",
        )

    def handle(self, *, model: str, **options: Any) -> None:
        try:
            spec = spec_named(model.strip())
        except Refusal as refusal:
            raise CommandError(refusal.detail) from None
        except DatabaseError as error:
            raise CommandError(
                f"{model!r} names no built-in provider, and those of the admin can't be read: {error}"
            ) from None
        self.stdout.write(f"Trying {spec}")
        try:
            answers = asyncio.run(self._report(spec))
        except KeyboardInterrupt:
            raise CommandError("Stopped.", returncode=130) from None
        if not answers:
            raise CommandError(f"{spec} can't answer a prompt.")

    async def _report(self, spec: ModelSpec) -> bool:
        styles = {"works": self.style.SUCCESS, "limited": self.style.WARNING, "fails": self.style.ERROR}
        answers = False
        async for finding in trial_of(spec, CHECK_SECONDS, lambda text: self._say(f"  {text}")):
            verdict = styles[finding.verdict](finding.verdict.ljust(9))
            self._say(finding.detail, lead=finding.check.ljust(8) + verdict)
            answers |= finding.check == "prompt" and finding.verdict != "fails"
        return answers

    def _say(self, text: str, lead: str = "") -> None:
        """What a model or its server said must not steer the terminal."""
        self.stdout.write(lead + "".join(c if c.isprintable() else "�" for c in text))
        self.stdout.flush()
