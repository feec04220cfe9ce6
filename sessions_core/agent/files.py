"""Holds a prompt's files to a share of the model's window."""

from collections.abc import Iterable
from dataclasses import replace

from sessions_core.agent.window import BYTES_PER_TOKEN
from sessions_core.model import Loss, Model, ModelError
from sessions_core.ports import Entry, File

SHARE = 0.6
CUT = "Only its beginning is shown, as the rest doesn't fit. Say so in your answer."

SEARCH_TOOL = "search_files"
BEGINNING_BYTES = 1_000
"""Of a file that can be searched, which leaves the room to what is found."""
SEARCHED = f"Only its beginning is shown, as the rest doesn't fit. {SEARCH_TOOL} finds passages in all of it."

CODE_TOOL = "run_python"
TABLES = (".csv", ".tsv", ".xls", ".xlsx", ".ods")
LONG_TABLE_CHARACTERS = 100_000
HEAD_BYTES = 4_000
COMPUTED = f"Only its beginning is shown. Use {CODE_TOOL}, which has the whole file, to work with its rows."


def left_to_code(entry: Entry) -> Entry:
    """A model adds up rows badly and at great cost, so one that can run code gets a long table's head."""
    files = [
        _cut(file, HEAD_BYTES, COMPUTED)
        if file.name.lower().endswith(TABLES) and len(file.text) > LONG_TABLE_CHARACTERS
        else file
        for file in entry.files
    ]
    return replace(entry, files=files) if files else entry


def fitted(entry: Entry, model: Model, *, searchable: bool = False) -> Entry:
    """Short files stay whole, and the long ones share what room is left."""
    if not entry.files or not model.context_tokens:
        return entry
    room, files = int(model.context_tokens * SHARE * BYTES_PER_TOKEN), list(entry.files)
    for done, (index, file) in enumerate(
        sorted(enumerate(files), key=lambda pair: len(pair[1].text.encode()))
    ):
        share = room // (len(files) - done)
        if len(file.text.encode()) > share:
            files[index] = (
                _cut(file, min(share, BEGINNING_BYTES), SEARCHED) if searchable else _cut(file, share, CUT)
            )
        room -= len(files[index].text.encode())
    return replace(entry, files=files)


def left_to_search(entry: Entry) -> Entry:
    """For a model that has refused the request, however much room it seemed to have."""
    files = [
        _cut(file, BEGINNING_BYTES, SEARCHED) if len(file.text.encode()) > BEGINNING_BYTES else file
        for file in entry.files
    ]
    return replace(entry, files=files) if files else entry


def must_be_searched(history: Iterable[Entry]) -> bool:
    return any(file.note.endswith(SEARCHED) for entry in history for file in entry.files)


def losses(history: Iterable[Entry], model: Model) -> list[Loss]:
    """One for each file that has been cut."""
    advice = "Attach less, or use a model with a larger window."
    return [
        Loss(
            f"{model.name} gets only the beginning of “{file.name}”. {advice}"
            if file.note.endswith(CUT)
            else f"“{file.name}” is too long for {model.name}, which gets the passages that a search finds.",
            lasting=True,
        )
        for entry in history
        for file in entry.files
        if file.note.endswith((CUT, SEARCHED))
    ]


def _cut(file: File, size: int, note: str) -> File:
    return replace(
        file, text=file.text.encode()[:size].decode(errors="ignore"), note=f"{file.note} {note}".strip()
    )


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
