"""The backup file: a zip whose names are those of the data folder."""

import os
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from agentsite.scratch import scratch_folder

DATABASE, SECRET_KEY, UPLOADS = "agentsite.sqlite3", "secret_key", "uploads"


class BackupError(Exception):
    """One line for the operator."""


def is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {DATABASE, SECRET_KEY} <= set(archive.namelist())
    except zipfile.BadZipFile:
        return False


def pack(target: Path, database: Path, secret_key: str, uploads: Path) -> None:
    """`target` appears whole or not at all, and only its owner can read it."""
    with scratch_folder(".agentsite-", target.parent) as folder:
        unfinished = folder / target.name
        unfinished.touch(mode=0o600)
        with unfinished.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
                archive.write(database, DATABASE)
                archive.writestr(SECRET_KEY, secret_key)
                for path in filter(Path.is_file, uploads.rglob("*")):
                    with suppress(FileNotFoundError):  # The site has deleted it meanwhile.
                        archive.write(path, UPLOADS / path.relative_to(uploads))
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(target)
    sync(target.parent)


def unpack(source: Path, folder: Path) -> None:
    if not is_backup(source):
        raise BackupError(f"{source} is not an agentsite backup.")
    try:
        with zipfile.ZipFile(source) as archive:
            for name in archive.namelist():
                if name in (DATABASE, SECRET_KEY) or name.startswith(f"{UPLOADS}/"):
                    archive.extract(name, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise BackupError(f"{source} is damaged: {error}.") from None
    (folder / SECRET_KEY).chmod(0o600)


def sync(path: Path) -> None:
    """Puts a file, or a folder's list of names, on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
