"""All of one person's threads and their files, as a zip that is made while it is sent."""

import io
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, Any
from uuid import UUID
from zipfile import ZIP_DEFLATED, ZipFile

import orjson
from django.contrib.auth.base_user import AbstractBaseUser
from django.db import connection
from django.utils import timezone

from threads.actions.groups import groups_shape
from threads.attachments.models import Attachment
from threads.knowledge.models import Document
from threads.log.shapes import ratings_shape, time_shape
from threads.log.transactions import reading
from threads.models import Member, Role
from threads.projects.members import project_member_shape
from threads.projects.models import ProjectMember
from threads.transfer.belongings import belongings_of
from threads.transfer.exports import FORMAT, VERSION, as_json
from threads.transfer.models import Origin
from threads.transfer.unpacking import FILES, MANIFEST, SUBAGENTS
from threads.users import name_of

BLOCK_BYTES = 2**18


class ZipBuffer(io.RawIOBase):
    """Holds what the zip has written until it is sent."""

    def __init__(self) -> None:
        self._held = bytearray()

    def write(self, data: Any) -> int:
        self._held += data
        return memoryview(data).nbytes

    def drain(self) -> Iterator[bytes]:
        if self._held:
            block, self._held = bytes(self._held), bytearray()
            yield block


def zip_of(user: AbstractBaseUser) -> Iterator[bytes]:
    buffer = ZipBuffer()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for name, blocks in _entries(user):
            # A slow client must not hold one of the pool's connections.
            if connection.vendor != "sqlite" and not connection.in_atomic_block:
                connection.close()
            with archive.open(name, "w", force_zip64=True) as member:
                for block in blocks:
                    member.write(block)
                    yield from buffer.drain()
    yield from buffer.drain()


def _entries(user: AbstractBaseUser) -> Iterator[tuple[str, Iterable[bytes]]]:
    yield MANIFEST, [_manifest(user)]
    projects = ProjectMember.objects.filter(user_id=user.pk, role=Role.OWNER).values_list(
        "project", flat=True
    )
    for project_id in list(projects):
        yield from _files(list(_documents(project_id)))
    owned = Member.objects.filter(user_id=user.pk, role=Role.OWNER, thread__deleted_at=None)
    written: set[UUID] = set()
    for member_id in list(owned.order_by("id").values_list("id", flat=True)):
        with tempfile.SpooledTemporaryFile(2**22) as spool:
            with reading():
                if (member := owned.select_related("thread").filter(id=member_id).first()) is None:
                    continue
                thread, marks = member.thread, {"pinned": member.pinned, "archived": member.archived}
                extra = {"marks": marks, "ratings": ratings_shape(member), "project": thread.project_id}
                origins = Origin.objects.filter(user_id=user.pk, thread=thread)
                origin = origins.values_list("key", flat=True).first()
                spool.writelines(as_json(thread, exported_by=name_of(user), origin=origin, **extra))
                attachments = [file for file in thread.attachments.all() if file.id not in written]
            spool.seek(0)
            yield f"{SUBAGENTS if thread.parent_id else 'threads/'}{thread.id}.json", _blocks(spool)
        written.update(attachment.id for attachment in attachments)
        yield from _files(attachments)


def _documents(project_id: UUID) -> Iterable[Document]:
    return Document.objects.listed().filter(project=project_id).exclude(file="").order_by("id")


def _files(attachments: Iterable[Attachment | Document]) -> Iterator[tuple[str, Iterable[bytes]]]:
    for attachment in attachments:
        try:
            content = attachment.file.storage.open(str(attachment.file.name))
        except FileNotFoundError:
            continue
        with content:
            yield f"{FILES}{attachment.id}", _blocks(content)


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, BLOCK_BYTES), b"")


def _manifest(user: AbstractBaseUser) -> bytes:
    owned = ProjectMember.objects.filter(user_id=user.pk, role=Role.OWNER).select_related("project")
    projects = [
        {
            "id": project.id,
            "name": project.name,
            "instructions": project.instructions,
            "members": [
                project_member_shape(member)
                for member in project.members.select_related("user").order_by("id")
            ],
            "groups": groups_shape(project.groups.all()),
            "mcp_servers": [server.name for server in project.mcp_servers.all()],
            "files": [
                {"id": each.id, "name": each.name, "archive": each.archive} for each in _documents(project.id)
            ],
        }
        for project in (member.project for member in owned.order_by("id"))
    ]
    head = {"format": FORMAT, "version": VERSION, "exported_at": time_shape(timezone.now())}
    return orjson.dumps({**head, "exported_by": name_of(user), "projects": projects, **belongings_of(user)})
