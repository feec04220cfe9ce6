"""The steps of a backup and of a restore, in the order that loses nothing if one fails."""

import os
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from filelock import FileLock

from agentsite.backups import archive, database
from agentsite.backups.archive import DATABASE, SECRET_KEY, UPLOADS, BackupError


def back_up(target: Path) -> None:
    data = settings.AGENTSITE_DATA_DIR
    with _workspace("pg_dump") as workspace:
        if not (data / DATABASE).exists():
            raise BackupError(f"There is no database in {data}. Is AGENTSITE_DATA_DIR the server's?")
        if not target.parent.is_dir():
            raise BackupError(f"There is no folder {target.parent}.")
        if target.exists() and not (target.is_file() and archive.is_backup(target)):
            raise BackupError(f"{target} exists and is not a backup. Choose another name.")
        database.copy(data / DATABASE, workspace / DATABASE)
        archive.pack(target, workspace / DATABASE, settings.SECRET_KEY, data / UPLOADS)


def restore(source: Path) -> Path | None:
    """Returns where the replaced data is kept, if there was any."""
    data: Path = settings.AGENTSITE_DATA_DIR
    live = data / DATABASE
    with _workspace("pg_restore") as workspace:
        archive.unpack(source, workspace)
        _bring_up_to_date(workspace, source)

        kept = data / "replaced" / f"{timezone.now():%Y%m%d-%H%M%S-%f}"
        kept.mkdir(mode=0o700, parents=True)
        if live.exists() and not database.is_sound(live):
            for path in list(data.glob(f"{DATABASE}*")):
                path.rename(kept / path.name)
        had_site = live.exists() and bool(database.migrations(live))
        database.outnumber(workspace / DATABASE, live)
        database.replace(live, workspace / DATABASE, kept / DATABASE if had_site else workspace / "empty")

        if (data / UPLOADS).exists():
            shutil.move(data / UPLOADS, kept / UPLOADS)
        if (workspace / UPLOADS).exists():
            (workspace / UPLOADS).rename(data / UPLOADS)
        (workspace / SECRET_KEY).replace(data / SECRET_KEY)

        if not had_site:
            return kept if any(kept.iterdir()) else None
        archive.pack(kept.with_suffix(".zip"), kept / DATABASE, settings.SECRET_KEY, kept / UPLOADS)
        shutil.rmtree(kept)
        return kept.with_suffix(".zip")


@contextmanager
def _workspace(postgres_tool: str) -> Iterator[Path]:
    """A private folder on the data's own disk. Backups and restores take turns."""
    if connection.vendor != "sqlite":
        raise BackupError(f"This site is on PostgreSQL: use {postgres_tool}. This command is for SQLite.")
    folder = settings.AGENTSITE_DATA_DIR / "backup.unfinished"
    try:
        with FileLock(folder.with_suffix(".lock")):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(mode=0o700)
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)
    except (OSError, sqlite3.Error) as error:
        raise BackupError(f"Could not finish: {error}.") from None


def _bring_up_to_date(folder: Path, source: Path) -> None:
    """Migrates the unpacked copy, so that a running server never meets an older schema."""
    if not database.is_sound(folder / DATABASE):
        raise BackupError(f"The database in {source} is damaged.")
    applied, loader = database.migrations(folder / DATABASE), MigrationLoader(None)
    if "threads" not in {app for app, _name in applied}:
        raise BackupError(f"{source} holds no agentsite database.")
    known = set(loader.disk_migrations)
    squashed = {key for migration in loader.disk_migrations.values() for key in migration.replaces}
    if applied - known - squashed:
        raise BackupError(f"{source} is from a newer version of agentsite. Upgrade first.")
    if known - applied:
        migrating = subprocess.run(
            [sys.executable, "-m", "agentsite", "migrate", "--no-input"],
            env=os.environ | {"AGENTSITE_DATA_DIR": str(folder)},
            capture_output=True,
            text=True,
        )
        if migrating.returncode:
            cause = migrating.stderr.strip().rpartition("\n")[2]
            raise BackupError(f"The database in {source} can't be migrated: {cause}")
