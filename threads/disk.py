"""Recognises a write that failed for lack of room, and remembers it until the runtime has looked."""

import errno
import sqlite3

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# SQLite reports a quota or a limit on a file's size as a failed write.
SQLITE_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
POSTGRESQL_DISK_FULL = "53100"

failures: dict[str, str] = {}
"""The latest cause for "database" and for "files". `threads.runtime.disk_watch` takes them away."""


def is_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in NO_ROOM
    driver = error.__cause__ or error
    return (
        getattr(driver, "sqlite_errorcode", None) in SQLITE_NO_ROOM
        or getattr(driver, "sqlstate", None) == POSTGRESQL_DISK_FULL
    )


def note(error: BaseException) -> bool:
    """True if a full disk caused it. The caller then need not log it: the watch does so once."""
    if full := is_full(error):
        failures["files" if isinstance(error, OSError) else "database"] = str(error)
    return full
