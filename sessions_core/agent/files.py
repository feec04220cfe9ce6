"""Holds a prompt's files to a share of the model's window."""

from collections.abc import Iterable
from dataclasses import replace

from sessions_core.agent.window import BYTES_PER_TOKEN
from sessions_core.model import Loss, Model, ModelError
from sessions_core.ports import Entry

SHARE = 0.6
CUT = "Only its beginning is shown, as the rest doesn't fit. Say so in your answer."


def fitted(entry: Entry, model: Model) -> Entry:
    """Short files stay whole, and the long ones share what room is left."""
    if not entry.files or not model.context_tokens:
        return entry
    room, files = int(model.context_tokens * SHARE * BYTES_PER_TOKEN), list(entry.files)
    for done, (index, file) in enumerate(
        sorted(enumerate(files), key=lambda pair: len(pair[1].text.encode()))
    ):
        text, share = file.text.encode(), room // (len(files) - done)
        if len(text) > share:
            files[index] = replace(file, text=text[:share].decode(errors="ignore"), note=CUT)
        room -= min(len(text), share)
    return replace(entry, files=files)


def losses(history: Iterable[Entry], model: Model) -> list[Loss]:
    """One for each file that `fitted` has cut."""
    advice = "Attach less, or use a model with a larger window."
    return [
        Loss(f"{model.name} gets only the beginning of “{file.name}”. {advice}", lasting=True)
        for entry in history
        for file in entry.files
        if file.note == CUT
    ]


def require_fit(prompt: Entry, model: Model) -> None:
    """Nobody gets an answer from part of a file without having been told first."""
    for whole, kept in zip(prompt.files, fitted(prompt, model).files, strict=True):
        if kept is not whole:
            raise ModelError(
                "file_too_long",
                f"“{whole.name}” is too long for {model.name}, which has room for {len(kept.text):,} of its "
                f"{len(whole.text):,} characters. Attach less, or use a model with a larger window. "
                "If you ask again, the model gets the beginning.",
            )
