"""Turns stored messages into what a model is sent."""

from collections.abc import Iterable, Sequence

from sessions_core.model import AssistantSays, UserSays, Utterance
from sessions_core.parts import text_of
from sessions_core.ports import Entry

CONTINUE = "Your answer was cut off. Go on from exactly where it stopped, and repeat nothing."


def conversation(history: Sequence[Entry]) -> list[Utterance]:
    """A history that every provider accepts: no empty answer, and a last word that isn't the model's."""
    said: list[Utterance] = []
    for entry in history:
        text = text_of(entry.parts)
        if entry.role == "user":
            said.append(UserSays(f"{entry.author}: {text}" if entry.author else text))
        elif text.strip():
            said.append(AssistantSays(text))
    if said and isinstance(said[-1], AssistantSays):
        said.append(UserSays(CONTINUE))
    return said


def transcript(entries: Iterable[Entry]) -> str:
    """Messages as plain text, for a model that reads about them instead of taking part."""
    texts = ((entry.author or entry.role.capitalize(), text_of(entry.parts).strip()) for entry in entries)
    return "\n\n".join(f"{speaker}: {text}" for speaker, text in texts if text)
