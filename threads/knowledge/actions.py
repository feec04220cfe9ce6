"""Adds and removes a project's files. Reading them is left to `indexing`."""

import hashlib
from contextlib import suppress
from datetime import timedelta
from typing import IO
from uuid import UUID
from zipfile import ZipFile

from django.contrib.auth.base_user import AbstractBaseUser
from django.core.files.base import File
from django.db import DatabaseError
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from threads import runtime
from threads.actions.access import Actor
from threads.attachments.storing import UNSAFE_IN_NAMES, check_size
from threads.knowledge import archives
from threads.knowledge.indexing.chore import Reading
from threads.knowledge.limits import MOST_FILES, require_room
from threads.knowledge.models import NAME_LENGTH, Block, Document, Stage
from threads.log.transactions import writing
from threads.models import Role
from threads.models.ids import parse_id
from threads.models.prepared import Prepared
from threads.projects.access import holding
from threads.refusals import Invalid, NotFound

ARRIVING_FOR = timedelta(hours=1)
SWEEP_BLOCKS = 8

_removable = Prepared(
    lambda before: Document.objects.filter(
        Q(project=None, attachment=None) | Q(stage=Stage.ARRIVING, created_at__lt=before)
    )[:1]
)


def add_file(
    project_id: UUID | str,
    user: AbstractBaseUser,
    name: str,
    content: IO[bytes],
    replaces: str | None = None,
    *,
    from_zip: str = "",
) -> Document:
    """It takes the place of the file that `replaces` names, or else of one with its name, once it is read."""
    size = content.seek(0, 2)
    check_size(size)
    document = Document(project_id=parse_id(project_id), author_id=user.pk, name=clean_path(name), size=size)
    document.archive = from_zip and clean_path(from_zip)
    if archive := archives.open_archive(content):
        document.media_type = archives.ZIP
        _require_room_for(document, archive)
    content.seek(0)
    document.digest = hashlib.file_digest(content, "sha256").hexdigest()  # type: ignore[call-overload]
    with holding(project_id, user, Role.EDITOR) as project:
        earlier = project_file(project.id, replaces) if replaces else namesakes(document).first()
        if (
            earlier
            and (earlier.name, earlier.digest) == (document.name, document.digest)
            and earlier.stage != Stage.FAILED
        ):
            return earlier
        if earlier and replaces:
            if archive:
                raise Invalid(_("A zip can’t replace a single file."), "replaces")
            document.replaces = earlier.id
        if not archive:
            require_room(project.id, files=1, size=size, passages=1, without=[earlier.id] if earlier else [])
        namesakes(document).filter(stage=Stage.FAILED).update(project=None)
        name_file(document)
        document.save(force_insert=True)
    try:
        store_content(document, content)
        with writing():
            document.stage = Stage.WAITING
            Document.objects.filter(id=document.id).update(stage=document.stage, file=document.file.name)
            runtime.wake_on_commit(Reading)
    except Exception:
        with suppress(DatabaseError), writing():
            Document.objects.filter(id=document.id).update(project=None)
        raise
    return document


def delete_file(project_id: UUID | str, actor: Actor, file_id: str) -> None:
    """No search finds it from now on. `sweep` removes what it stored."""
    with holding(project_id, actor, Role.EDITOR) as project:
        Document.objects.filter(id=project_file(project.id, file_id).id).update(project=None, claim=None)


def read_again(documents: QuerySet[Document]) -> int:
    """As after installing Tesseract. Until they are read, no search finds them."""
    with writing():
        runtime.wake_on_commit(Reading)
        settled = documents.filter(stage__in=[Stage.READ, Stage.FAILED]).exclude(file="")
        return settled.update(stage=Stage.WAITING, note="", claim=None, busy_until=timezone.now())


def project_file(project_id: UUID, file_id: str) -> Document:
    missing = _("There is no such file.")
    if found := Document.objects.listed().filter(project=project_id, id=parse_id(file_id, missing)).first():
        return found
    raise NotFound(missing)


def has_file(project_id: UUID, name: str, from_zip: str) -> bool:
    return namesakes(
        Document(project_id=project_id, name=name, archive=from_zip and clean_path(from_zip))
    ).exists()


def namesakes(document: Document) -> QuerySet[Document]:
    """Newest first. Files from different zips are never each other's."""
    same = Document.objects.listed().filter(
        project=document.project_id, attachment=None, name=document.name, archive=document.archive
    )
    return same.exclude(id=document.id).order_by("-id")


def clean_path(name: str) -> str:
    steps = (UNSAFE_IN_NAMES.sub("_", step).strip() for step in name.replace("\\", "/").split("/"))
    path = "/".join(step for step in steps if step.strip(".")) or "file"
    return path if len(path) <= NAME_LENGTH else f"…{path[1 - NAME_LENGTH :]}"


def name_file(document: Document) -> None:
    """The row is stored first, so that after a kill the sweep knows of every file."""
    document.file.name = document.file.field.generate_filename(document, str(document.id))


def store_content(document: Document, content: IO[bytes]) -> None:
    content.seek(0)
    document.file.name = document.file.storage.save(document.file.name, File(content))


def sweep() -> bool:
    """Remove a little of what was deleted, or never arrived. False when there is nothing."""
    if (document := _removable.first(timezone.now() - ARRIVING_FOR)) is None:
        return False
    if not remove_blocks(document):
        document.file.delete(save=False)
        with writing():
            document.delete()
    return True


def remove_blocks(document: Document) -> bool:
    """A few of them. False when there is none."""
    if ids := list(document.blocks.values_list("id", flat=True)[:SWEEP_BLOCKS]):
        with writing():
            Block.objects.filter(id__in=ids).delete()
    return bool(ids)


def _require_room_for(zip_file: Document, archive: ZipFile) -> None:
    assert zip_file.project_id
    if not (members := archives.members_of(archive)):
        raise Invalid(_("The zip holds no files."), "file")
    names = {clean_path(name) for name, _member in members[: MOST_FILES + 1]}
    earlier = Document.objects.filter(project=zip_file.project_id, archive=zip_file.name)
    replaced = [id for id, name in earlier.values_list("id", "name") if name in names]
    size = sum(member.file_size for _name, member in members if not archives.obstacle(member))
    require_room(zip_file.project_id, files=len(members), size=size, passages=1, without=replaced)
