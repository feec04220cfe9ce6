"""Gathers the files that a call finds in its folder. They come from the storage, so any worker will do."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import PurePath
from uuid import UUID

from django.db.models import Q

from sessions_core.parts import result_files
from sessions_core.sandbox.orders import MEGABYTE
from sessions_core.sandbox.runs import Input
from threads.attachments.models import Attachment
from threads.attachments.storing import UNSAFE_IN_NAMES
from threads.log.overlay import overlay
from threads.log.transactions import reading
from threads.models import Message, Thread

FOLDER_BYTES = 512 * MEGABYTE
FOLDER_FILES = 500
NAME_BYTES = 240
"""File systems take 255, and a number may be added."""


@dataclass(frozen=True, slots=True)
class Held:
    attachment: Attachment
    step: str | None = None
    """Tells the step whose result it is from other steps. None for an upload."""
    by_code: bool = False


@dataclass(frozen=True, slots=True)
class Inputs:
    """Each list has the newest first."""

    given: list[Input] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    crowded_out: list[str] = field(default_factory=list)


def inputs_of(thread_id: str) -> Inputs:
    with reading():
        held = _visible_in(Thread.objects.get(id=thread_id))
    inputs, room = Inputs(), FOLDER_BYTES
    for name, attachment in _named(held):
        stored = attachment.file
        if attachment.size > room or len(inputs.given) == FOLDER_FILES:
            inputs.crowded_out.append(name)
        elif not (stored.name and stored.storage.exists(stored.name)):
            inputs.lost.append(name)
        else:
            inputs.given.append(Input(name, attachment.size, partial(stored.storage.open, stored.name)))
            room -= attachment.size
    return inputs


def free_name(name: str, taken: Container[str]) -> str:
    path = PurePath(name)
    numbered = (f"{path.stem} ({number}){path.suffix}" for number in count(1))
    return next(other for other in numbered if other not in taken) if name in taken else name


def _visible_in(thread: Thread) -> list[Held]:
    """A subagent also has what its parent has."""
    return [*(_visible_in(thread.parent) if thread.parent else ()), *_on_branch(thread)]


def _on_branch(thread: Thread) -> Iterator[Held]:
    """The files of the active branch, oldest first."""
    if not (attachments := {str(attachment.id): attachment for attachment in thread.attachments.all()}):
        return
    # Only a first sieve, which spares a long thread the parsing of every message.
    likely = Q(parts__icontains='"files"') | Q(attachments__icontains='"id"')
    step = ""
    for message in map(overlay, thread.messages.branch().filter(likely | Q(status=Message.Status.STREAMING))):
        yield from (Held(attachments[f["id"]]) for f in message.attachments if f["id"] in attachments)
        for index, part in enumerate(message.parts):
            if part["type"] == "tool_call":  # A step's results all follow its last call.
                step = f"{message.id}/{index}"
            for file in result_files([part]):
                if file["id"] in attachments:
                    yield Held(attachments[file["id"]], step, by_code=part["name"] == "run_python")


def _named(held: Iterable[Held]) -> list[tuple[str, Attachment]]:
    """Newest first. The newest file of a name has that name, and the older ones get numbers."""
    files = _not_rewritten(held)
    newest = {_plain(file.name): file for file in files}
    named: dict[str, Attachment] = {}
    taken = set(newest)
    for file in files:
        if newest[name := _plain(file.name)] is not file:
            taken.add(name := free_name(name, taken))
        named[name] = file
    return list(reversed(named.items()))


def _not_rewritten(held: Iterable[Held]) -> list[Attachment]:
    """Each file once, oldest first. Code replaces the result that it found under a name, but no upload."""
    kept: dict[UUID, Attachment] = {}
    newest: dict[str, Held] = {}
    for file in held:
        name = _plain(file.attachment.name)
        if file.by_code and (found := newest.get(name)) and found.step not in (None, file.step):
            del kept[found.attachment.id]
        kept.pop(file.attachment.id, None)
        kept[file.attachment.id], newest[name] = file.attachment, file
    return list(kept.values())


def _plain(name: str) -> str:
    name = UNSAFE_IN_NAMES.sub("_", name)
    if name in ("", ".", ".."):
        return f"file{name}"
    if len(name.encode()) <= NAME_BYTES:
        return name
    ending = PurePath(name).suffix[:20]
    return name.encode()[: NAME_BYTES - len(ending.encode())].decode(errors="ignore") + ending
