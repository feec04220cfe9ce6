"""Finds the JSON in a file, a zip or a zip in a zip. No name from a zip ever becomes a path."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import IO
from zipfile import ZipFile, ZipInfo

from django.utils.translation import gettext as _

from threads.attachments.zips import DAMAGE, has_unusual_compression, is_encrypted, open_zip
from threads.conf import conf
from threads.refusals import Invalid, TooLarge

FILES, SUBAGENTS = "attachments/", "subagents/"
"""Folders of our own zip that hold no threads to import."""
MANIFEST = "agentsite.json"
MAX_ZIPS = 50


def import_limit() -> tuple[int, str]:
    """The most bytes that an import may hold, and the sentence that says so."""
    megabytes = conf.AGENTSITE_IMPORT_MEGABYTES
    return megabytes * 2**20, _("An import holds at most %s MB, unpacked.") % f"{megabytes:,}"


@dataclass(frozen=True, slots=True)
class Document:
    """Something that begins like JSON."""

    name: str
    """Empty where it is the file itself."""
    home: ZipFile | IO[bytes]

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if isinstance(self.home, ZipFile):
            with opened(self.home, self.home.getinfo(self.name)) as member:
                yield member
        else:
            with open(self.home.fileno(), "rb", closefd=False) as file:
                file.seek(0)
                yield file


@contextmanager
def opened(archive: ZipFile, member: ZipInfo) -> Iterator[IO[bytes]]:
    if is_encrypted(member):
        raise Invalid(_("The zip is encrypted. Unpack it, and import what it holds."))
    if has_unusual_compression(member):
        raise Invalid(_("The zip uses an unusual compression. Unpack it, and import what it holds."))
    with _naming_damage(), archive.open(member) as file:
        yield file


@contextmanager
def documents_in(file: IO[bytes]) -> Iterator[list[Document]]:
    limit, refusal = import_limit()
    if file.seek(0, 2) > limit:
        raise TooLarge(refusal)
    file.seek(0)
    if not (head := file.read(1024)):
        raise Invalid(_("The file is empty."))
    with ExitStack() as stack:
        if head.startswith(b"PK"):
            yield _unpack(file, stack)
        elif _begins_like_json(head):
            yield [Document("", file)]
        else:
            raise Invalid(_("The file is neither a zip nor JSON, which begins with [ or {."))


def _unpack(file: IO[bytes], stack: ExitStack) -> list[Document]:
    room, refusal = import_limit()
    documents, zips = [], [file]
    for packed in zips:
        with _naming_damage():
            archive = stack.enter_context(open_zip(packed))
        if (room := room - sum(member.file_size for member in archive.infolist())) < 0:
            raise TooLarge(refusal)
        for name in sorted(set(archive.namelist())):
            if name.startswith((FILES, SUBAGENTS, "__MACOSX/")):
                continue
            with opened(archive, archive.getinfo(name)) as member:
                head = member.read(1024)
                if _begins_like_json(head):
                    documents.append(Document(name, archive))
                # An office document is a zip too.
                elif head.startswith(b"PK") and name.lower().endswith(".zip"):
                    if len(zips) > MAX_ZIPS:
                        raise TooLarge(_("An import holds at most %d zips within zips.") % MAX_ZIPS)
                    zips.append(stack.enter_context(tempfile.TemporaryFile()))  # noqa: SIM115
                    zips[-1].write(head)
                    shutil.copyfileobj(member, zips[-1])
    return documents


def _begins_like_json(head: bytes) -> bool:
    return head.decode(json.detect_encoding(head), "replace").lstrip()[:1] in ("[", "{", "") and bool(head)


@contextmanager
def _naming_damage() -> Iterator[None]:
    try:
        yield
    except DAMAGE:
        raise Invalid(_("The zip is cut off or damaged.")) from None
