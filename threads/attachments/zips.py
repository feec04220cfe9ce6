"""What keeps a zip from outside, or one of its members, from being read."""

import zlib
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)
"""What `open_zip`, or reading a member, raises for a zip that is cut off or damaged."""
ENCRYPTED = 0x1


def open_zip(file: IO[bytes]) -> ZipFile:
    try:
        archive = ZipFile(file)
    except ValueError as error:  # Too wide to catch around the code that uses a member.
        raise BadZipFile from error
    if any(member.header_offset < 0 for member in archive.infolist()):
        raise BadZipFile("Bytes are missing before its directory.")
    return archive


def is_encrypted(member: ZipInfo) -> bool:
    return bool(member.flag_bits & ENCRYPTED)


def has_unusual_compression(member: ZipInfo) -> bool:
    """Only the usual two are read in bounded steps, and never past the size that the zip declares."""
    return member.compress_type not in (ZIP_STORED, ZIP_DEFLATED)
