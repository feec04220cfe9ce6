"""Makes a document of each file in a zip, a few in each turn. The zip itself goes when it is done."""

from hashlib import sha256
from io import BytesIO
from zipfile import ZipFile, ZipInfo

from django.utils import timezone
from django.utils.translation import gettext as _

from threads.attachments.zips import DAMAGE
from threads.knowledge import archives
from threads.knowledge.actions import clean_path, name_file, namesakes, store_content
from threads.knowledge.indexing.queue import holding_claim
from threads.knowledge.limits import require_room
from threads.knowledge.models import Document, Stage

TURN_FILES = 50
TURN_BYTES = 20 * 2**20


def unpack(zip_file: Document) -> None:
    assert zip_file.project_id
    found: dict[Document, bytes] = {}
    with zip_file.file.open() as file, ZipFile(file) as archive:
        members, done = archives.members_of(archive), zip_file.unpacked
        for name, member in members[done : done + TURN_FILES]:
            done += 1
            document, content = _document(zip_file, clean_path(name), archive, member)
            latest = namesakes(document).first()
            if not (latest and latest.digest == document.digest and latest.stage != Stage.FAILED):
                found[document] = content
            if sum(map(len, found.values())) > TURN_BYTES:
                break
    earlier = Document.objects.filter(
        project=zip_file.project_id, archive=zip_file.name, name__in=[each.name for each in found]
    )
    without = [zip_file.id, *earlier.values_list("id", flat=True)]
    with holding_claim(zip_file):
        require_room(
            zip_file.project_id, files=len(found), size=sum(map(len, found.values())), without=without
        )
        earlier.filter(stage__in=[Stage.ARRIVING, Stage.FAILED]).update(project=None)
        Document.objects.bulk_create(found)
    for document, content in found.items():
        if not document.note:
            store_content(document, BytesIO(content))
        document.stage = Stage.FAILED if document.note else Stage.WAITING
    gone = {"project": None} if done >= len(members) else {}
    with holding_claim(zip_file, unpacked=done, busy_until=timezone.now(), **gone):
        Document.objects.bulk_update(found, ["stage", "file"])


def _document(zip_file: Document, name: str, archive: ZipFile, member: ZipInfo) -> tuple[Document, bytes]:
    content, note = b"", archives.obstacle(member)
    if not note:
        try:
            with archive.open(member) as packed:
                content = packed.read(member.file_size + 1)
        except DAMAGE:
            note = _("It is damaged in its zip.")
    document = Document(
        project_id=zip_file.project_id,
        author_id=zip_file.author_id,
        name=name,
        archive=zip_file.name,
        size=len(content),
        digest="" if note else sha256(content).hexdigest(),
        note=note,
    )
    if not note:
        name_file(document)
    return document, content
