"""The instructions of a project or of an own agent, which several people may edit at once."""

from hashlib import sha256

from django.utils.translation import gettext as _

from threads.actions.texts import clean_text
from threads.refusals import Conflict

INSTRUCTIONS_LENGTH = 20_000


def version_of(instructions: str) -> str:
    """Made from the text itself, so no way of writing it can forget to raise a counter."""
    return sha256(instructions.encode()).hexdigest()[:16]


def clean_instructions(value: object) -> str:
    return clean_text(value, "instructions", INSTRUCTIONS_LENGTH, blank=True)


def rewritten(stored: str, value: object, version: str | None) -> str:
    """With the version that they were written from, new instructions never replace someone else's."""
    instructions = clean_instructions(value)
    if instructions != stored and version not in (None, version_of(stored)):
        raise Conflict(_("Someone else changed the instructions meanwhile, so yours were not saved."))
    return instructions
