"""Imports a file. It is read twice: once to check it, so that a refusal stores nothing, and once to store."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import IO
from uuid import UUID
from zipfile import ZipFile

from django.contrib.auth.base_user import AbstractBaseUser
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from sessions_core.parts import text_of
from threads.actions.access import membership
from threads.actions.reindexing import completing
from threads.attachments.actions import upload
from threads.log.transactions import as_guest
from threads.models import Role
from threads.models.thread import TITLE_LENGTH
from threads.own_agents.transfer import imported_name
from threads.refusals import Forbidden, Invalid, NotFound, Refusal
from threads.transfer.actions import Conversation, Node, add_messages, thread_for
from threads.transfer.arranging import families_of
from threads.transfer.belongings import bring_belongings
from threads.transfer.exports import FORMAT
from threads.transfer.projects import Projects
from threads.transfer.recognising import Lookalikes, ids_in
from threads.transfer.records import RECORD_MEGABYTES, Record, records_in
from threads.transfer.report import Report
from threads.transfer.sources import reader_of
from threads.transfer.unpacking import MANIFEST, Document, documents_in, opened
from threads.transfer.values import Broken, Object, mapping, text

BATCH_MESSAGES = 50
BATCH_CHARACTERS = 200_000
PATIENCE = 100
"""A document is no export if this many records go by without a conversation."""


def import_file(file: IO[bytes], user: AbstractBaseUser, progress: Callable[[Report], None]) -> Report:
    """`file` must be one on disk. `progress` is called after each conversation."""
    with as_guest(), documents_in(file) as documents:
        counts = [(document, _count(document)) for document in documents]
        report = Report(total=sum(count for _document, count in counts))
        if not report.total and not any(document.name == MANIFEST for document in documents):
            raise Invalid(
                _("The file holds no conversation from ChatGPT, Claude, Open WebUI, LibreChat or agentsite.")
            )
        progress(report)
        lookalikes, projects = Lookalikes(user), Projects(user, report)
        for manifest, document in _manifests(documents, report):
            projects.bring(manifest, document)
            bring_belongings(manifest, user, report, projects)
        for document in (document for document, count in counts if count):
            with document.open() as content:
                for record in records_in(content):
                    report.done += 1
                    try:
                        _import_record(record, document, user, report, lookalikes, projects)
                    except (Broken, Refusal) as reason:
                        report.skipped += 1
                        report.note(_title(record) or _("Conversation %d") % report.done, str(reason))
                    progress(report)
    return report


def _manifests(documents: Sequence[Document], report: Report) -> Iterator[tuple[Object, Document]]:
    for document in (document for document in documents if document.name == MANIFEST):
        try:
            with document.open() as content:
                manifests = [mapping(record.value) for record in records_in(content)]
        except Refusal as refusal:
            report.note(MANIFEST, refusal.detail)
            continue
        yield from ((manifest, document) for manifest in manifests)


def _count(document: Document) -> int:
    """Its records, if it is an export. A zip also holds other JSON, some of it people's own and broken."""
    count, known = 0, False
    try:
        with document.open() as content:
            for count, record in enumerate(records_in(content), 1):
                known = known or reader_of(mapping(record.value)) is not None
                if not known and count >= PATIENCE:
                    break
    except Refusal as refusal:
        name = PurePosixPath(document.name)
        if not document.name:
            raise
        if known or name.name.startswith("conversations") or name.parent.name == "threads":
            raise type(refusal)(f"{document.name!r}: {refusal.detail}") from None
    return count if known else 0


def _title(record: Record) -> str:
    fields = mapping(record.value)
    return text(fields.get("title") or fields.get("name") or mapping(fields.get("thread")).get("title"))


def _import_record(
    record: Record,
    document: Document,
    user: AbstractBaseUser,
    report: Report,
    lookalikes: Lookalikes,
    projects: Projects,
) -> None:
    if not record.whole:
        raise Broken(_("A conversation holds at most %d MB.") % RECORD_MEGABYTES)
    if (read := reader_of(mapping(record.value))) is None:
        raise Broken(_("It is not a conversation in a known format."))
    conversation = read(record.value)
    record_is_ours = conversation.source == FORMAT
    families = families_of(conversation, fold=not record_is_ours)
    if not any(text_of(node.parts).strip() or node.all_files for family in families for node in family):
        report.empty += 1
        return
    if record_is_ours and _owns(user, conversation.key):
        report.unchanged += 1
        return
    conversation.title = conversation.title.strip()[:TITLE_LENGTH]
    conversation.agent = imported_name(user, conversation.agent)
    first = families[0][0]
    conversation.key = conversation.key or f"{first.key}:{text_of(first.parts)}"
    thread, new = thread_for(user, conversation, lookalikes.of(conversation, first))
    projects.place(thread, conversation, new=new)
    stored = set(thread.messages.values_list("id", flat=True))
    ids = ids_in(thread, conversation, [node for family in families for node in family], stored)
    missing = [[node for node in family if ids[node.key] not in stored] for family in families]
    uploads: dict[str, UUID] = {}
    added = 0
    for batch in _batches(list(filter(None, missing))):
        for key, name in (file for family in batch for node in family for file in node.all_files):
            if key not in uploads and (id := _upload(document, key, name, user, conversation, report)):
                uploads[key] = id
        added += add_messages(thread.id, user, batch, ids, uploads, conversation.active_at)
        _index(thread.id)
    report.messages += added
    if new:
        report.added += 1
        report.note_members(conversation.title, conversation.members)
    elif added:
        report.extended += 1
    else:
        report.unchanged += 1


def _index(thread_id: UUID) -> None:
    """Here, so that the server's processes are spared the reading."""
    while list(completing(thread_id)):
        pass


def _owns(user: AbstractBaseUser, thread_id: str) -> bool:
    with suppress(NotFound, Forbidden):
        return bool(membership(thread_id, user, Role.OWNER))
    return False


def _batches(families: Sequence[list[Node]]) -> Iterator[list[list[Node]]]:
    batch: list[list[Node]] = []
    messages = characters = 0
    for family in families:
        batch.append(family)
        messages += len(family)
        characters += sum(
            len(str(value)) for node in family for part in node.parts for value in part.values()
        )
        if messages >= BATCH_MESSAGES or characters >= BATCH_CHARACTERS:
            yield batch
            batch, messages, characters = [], 0, 0
    if batch:
        yield batch


def _upload(
    document: Document,
    key: str,
    name: str,
    user: AbstractBaseUser,
    conversation: Conversation,
    report: Report,
) -> UUID | None:
    """A file is taken only from the zip, and judged like any upload."""
    archive, reason = document.home, _("It is not in the export.")
    plain_name = name.replace("/", "_") if name.strip(".") else "file"
    if isinstance(archive, ZipFile) and (member := archive.NameToInfo.get(key)):
        try:
            with opened(archive, member) as content:
                file = UploadedFile(content, plain_name, size=member.file_size)
                return upload(user, file).id
        except Refusal as refusal:
            reason = refusal.detail
    note = _("The file “%(name)s” was left out. %(reason)s") % {"name": name[:200], "reason": reason}
    report.note(conversation.title, note)
    return None
