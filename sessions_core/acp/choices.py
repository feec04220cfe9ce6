"""The options of a request for permission: what people are shown, and which one an answer means."""

from collections.abc import Sequence

from acp import schema

from sessions_core.acp.cards import capped
from sessions_core.acp.faults import Fault
from sessions_core.ports import Choice
from sessions_core.scrubbing import Scrubber

MOST_OPTIONS = 50
NAME_CHARACTERS = 1_000


class Choices:
    """Their ids are ours: an agent's may be any text, such as `always`."""

    def __init__(self, options: Sequence[schema.PermissionOption], scrub: Scrubber) -> None:
        if len(options) > MOST_OPTIONS:
            raise Fault(f"offered more than {MOST_OPTIONS} answers to one request for permission.")
        self._options = {f"choice-{number}": option for number, option in enumerate(options, 1)}
        self.shown = [
            Choice(key, capped(scrub(option.name).strip(), NAME_CHARACTERS) or option.kind, option.kind)
            for key, option in self._options.items()
        ]

    @property
    def verdicts(self) -> list[str]:
        """A request can always be rejected, if only by giving the agent no answer."""
        return [*(verdict for verdict in ("once", "always") if self.meant_by(verdict)), "reject"]

    def meant_by(self, answer: str) -> Choice | None:
        """Of several lasting options, one may turn every check off, so a verdict stands for none of them."""
        once, lasting = self._of("allow_once"), self._of("allow_always")
        match answer:
            case "once":
                found = once
            case "always":
                found = once if len(lasting) > 1 else lasting
            case "reject":
                never = self._of("reject_always")
                found = self._of("reject_once") or (never if len(never) == 1 else [])
            case _:
                found = [choice for choice in self.shown if choice.id == answer]
        return found[0] if found else None

    def option_id(self, choice: Choice) -> str:
        return self._options[choice.id].option_id

    def _of(self, kind: str) -> list[Choice]:
        return [choice for choice in self.shown if choice.kind == kind]
