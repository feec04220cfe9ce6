"""Tells a zip of files from a document that is a zip, and lists it. No name in it ever becomes a path."""

import re
from typing import IO
from zipfile import ZipFile, ZipInfo

from django.utils.translation import gettext as _

from threads.attachments.storing import upload_limit
from threads.attachments.zips import DAMAGE, has_unusual_compression, is_encrypted, open_zip
from threads.refusals import Invalid

ZIP = "application/zip"
IN_DOCUMENTS = {"[Content_Types].xml", "mimetype"}
CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.git/|\._|~\$|\.DS_Store$|Thumbs\.db$|desktop\.ini$)")
"""What systems and programs leave in folders. The page leaves out the same."""
NAMES_IN_UTF8 = 0x800


def open_archive(file: IO[bytes]) -> ZipFile | None:
    file.seek(0)
    if file.read(4) not in (b"PK\x03\x04", b"PK\x05\x06"):
        return None
    try:
        archive = open_zip(file)
    except DAMAGE:
        raise Invalid(_("The file is cut off or damaged."), "file") from None
    return None if IN_DOCUMENTS & archive.NameToInfo.keys() else archive


def members_of(archive: ZipFile) -> list[tuple[str, ZipInfo]]:
    """With their names, which many programs write in an encoding that the zip doesn't state."""
    members = [each for each in archive.infolist() if not each.is_dir() and not CLUTTER.search(each.filename)]
    unstated = {
        each: each.filename.encode("cp437")
        for each in members
        if not (
            each.flag_bits & NAMES_IN_UTF8 or each.filename.isascii() or each.filename != each.orig_filename
        )
    }
    encoding = "utf-8"
    if unstated:
        from threads.attachments.extraction.plain import encoding_of

        encoding = encoding_of(b"\n".join(unstated.values()), dos=True)
    return [
        (unstated[each].decode(encoding, "replace") if each in unstated else each.filename, each)
        for each in members
    ]


def obstacle(member: ZipInfo) -> str:
    """Why it can't be unpacked."""
    limit, too_large = upload_limit()
    if is_encrypted(member):
        return _("It is encrypted in its zip. Unpack it, and add it by itself.")
    if has_unusual_compression(member):
        return _("Its zip uses an unusual compression. Unpack it, and add it by itself.")
    return too_large if member.file_size > limit else ""
