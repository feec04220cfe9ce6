from dataclasses import dataclass, field

from django.utils.text import Truncator
from django.utils.translation import gettext as _

MAX_NOTES = 1000


@dataclass(slots=True)
class Report:
    """What an import has done so far. All but `messages` count conversations."""

    total: int | None = None
    """None while the file is being checked."""
    done: int = 0
    added: int = 0
    extended: int = 0
    unchanged: int = 0
    empty: int = 0
    skipped: int = 0
    messages: int = 0
    notes: list[str] = field(default_factory=list)
    """Names what was left out, and why."""

    def note(self, title: str, reason: str) -> None:
        if len(self.notes) < MAX_NOTES:
            # A terminal would act on control characters.
            self.notes.append("".join(c if c.isprintable() else " " for c in f"“{title[:200]}”: {reason}"))

    def note_members(self, title: str, usernames: list[str]) -> None:
        """A name in a file grants nothing: on this site it may be somebody else's."""
        if usernames:
            names = Truncator(", ".join(usernames)).chars(1000)
            self.note(title, _("These members were left out, until you share it again: %s.") % names)

    def summary(self) -> str:
        sentence = _(
            "Threads added: %(added)d. Extended: %(extended)d. Already here: %(unchanged)d. "
            "Without text: %(empty)d. Skipped: %(skipped)d. New messages: %(messages)d."
        )
        return sentence % {name: getattr(self, name) for name in self.__slots__}
