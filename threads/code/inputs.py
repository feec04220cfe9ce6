"""Gathers the files that a call finds in its folder. They come from the storage, so any worker will do."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import PurePath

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
    uploaded: bool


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
    """The files of the active branch and of the subagents that it started, oldest first."""
    attachments = {str(attachment.id): attachment for attachment in thread.attachments.all()}
    children = {str(child.id): child for child in Thread.objects.filter(parent=thread)}
    if not (attachments or children):
        return
    # Only a first sieve, which spares a long thread the parsing of every message.
    likely = Q(parts__icontains='"files"') | Q(parts__icontains='"child"') | Q(attachments__icontains='"id"')
    for message in map(overlay, thread.messages.branch().filter(likely | Q(status=Message.Status.STREAMING))):
        yield from (Held(attachments[f["id"]], True) for f in message.attachments if f["id"] in attachments)
        for part in message.parts:
            if child := children.get(part.get("child")):
                yield from _on_branch(child)
            made = result_files([part])
            yield from (Held(attachments[f["id"]], False) for f in made if f["id"] in attachments)


def _named(held: Iterable[Held]) -> list[tuple[str, Attachment]]:
    """The newest file of a name has that name. An older upload gets a number, and an older result is gone."""
    files = list({file.attachment.id: file for file in reversed(list(held))}.values())
    newest = {_plain(file.attachment.name): file for file in reversed(files)}
    names = {file.attachment.id: name for name, file in newest.items()}
    taken = set(newest)
    for file in reversed(files):
        if file.uploaded and file.attachment.id not in names:
            names[file.attachment.id] = name = free_name(_plain(file.attachment.name), taken)
            taken.add(name)
    return [(names[file.attachment.id], file.attachment) for file in files if file.attachment.id in names]


def _plain(name: str) -> str:
    name = UNSAFE_IN_NAMES.sub("_", name)
    if name in ("", ".", ".."):
        return f"file{name}"
    if len(name.encode()) <= NAME_BYTES:
        return name
    ending = PurePath(name).suffix[:20]
    return name.encode()[: NAME_BYTES - len(ending.encode())].decode(errors="ignore") + ending
