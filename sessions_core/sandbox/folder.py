"""The folder of one run: filled before the code starts, and searched for results once it is dead."""

import os
import stat
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from sessions_core.sandbox.orders import FOLDER_PREFIX, Limit, Limits, Omission, Order

# It tries twice, since code that is being killed may add one last file.
JANITOR = 'trap "" HUP INT TERM; read line; rm -rf -- "$0" || { sleep 1; rm -rf -- "$0"; }'
BLOCK_BYTES = 2**20


class Folder:
    """It is removed however this process ends, by a janitor outside our process group."""

    def __init__(self, parent: str) -> None:
        self.root = Path(parent, FOLDER_PREFIX + os.urandom(12).hex())
        self.files, self.scratch, self.canary = self.root / "files", self.root / "tmp", self.root / "canary"
        self._given: dict[str, tuple[int, int]] = {}
        self._given_bytes = 0
        self._janitor = subprocess.Popen(
            ["/bin/sh", "-c", JANITOR, self.root],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.defpath},
            process_group=0,
        )
        os.umask(0o077)
        for folder in (self.root, self.files, self.scratch):
            folder.mkdir()
        self.canary.touch()

    def fill(self, order: Order, contents: IO[bytes]) -> None:
        earlier = time.time() - 60  # So any write changes a file's time, however coarse the clock.
        for name, size in order["files"]:
            with (path := self.files / name).open("xb") as file:
                for start in range(0, size, BLOCK_BYTES):
                    file.write(contents.read(min(BLOCK_BYTES, size - start)))
            os.utime(path, (earlier, earlier))
            self._given[name] = _mark(path.lstat())
        for name, fonts in order["font_lists"].items():
            (self.scratch / name).write_text(fonts)
        self._given_bytes = sum(_on_disk(status) for _path, status in _entries(self.root))

    def remove(self) -> None:
        self._janitor.communicate()

    def disown(self) -> None:
        """In a fork, which must not keep the janitor waiting."""
        assert self._janitor.stdin is not None
        self._janitor.stdin.close()

    def exceeded(self, limits: Limits) -> Limit | None:
        """Blocks are counted too, since in a file system in memory one written byte can take a whole page."""
        entries, room = limits.entries + len(self._given), limits.disk_bytes + self._given_bytes
        try:
            for count, (_path, status) in enumerate(_entries(self.root)):
                if count > entries:
                    return "entries"
                if (room := room - _on_disk(status)) < 0:
                    return "disk"
        except OSError:  # Its folders are nested too deeply to be counted.
            return "entries"
        return None

    def deleted(self) -> list[str]:
        return [name for name in self._given if not os.path.lexists(self.files / name)]

    def written(self) -> list[tuple[str, int]]:
        """The new and the changed files with their sizes, oldest first."""
        found = []
        for path, status in _entries(self.files):
            name = str(Path(path).relative_to(self.files))
            if stat.S_ISREG(status.st_mode) and self._given.get(name) != _mark(status):
                found.append((status.st_mtime_ns, name, status.st_size))
        return [(name, size) for _time, name, size in sorted(found)]

    def read(self, name: str) -> bytes:
        (path := self.files / name).chmod(0o600)  # It may have been made unreadable.
        return path.read_bytes()


def choose(
    written: list[tuple[str, int]], limits: Limits
) -> tuple[list[tuple[str, int]], list[tuple[str, Omission]]]:
    """The files that come back, and the others with the reason why they don't."""
    kept: list[tuple[str, int]] = []
    omitted: list[tuple[str, Omission]] = []
    for name, size in written:
        if size > limits.file_bytes:
            omitted.append((name, "too_large"))
        elif len(kept) == limits.files:
            omitted.append((name, "too_many"))
        elif size + sum(taken for _name, taken in kept) > limits.result_bytes:
            omitted.append((name, "too_much"))
        else:
            kept.append((name, size))
    return kept, omitted


def _mark(status: os.stat_result) -> tuple[int, int]:
    return status.st_ino, status.st_mtime_ns


def _on_disk(status: os.stat_result) -> int:
    return status.st_blocks * 512


def _entries(root: Path) -> Iterator[tuple[str, os.stat_result]]:
    """Follows no link, and passes over what running code removes meanwhile."""
    folders = [str(root)]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    try:
                        status = entry.stat(follow_symlinks=False)
                    except FileNotFoundError:
                        continue
                    if stat.S_ISDIR(status.st_mode):
                        folders.append(entry.path)
                    yield entry.path, status
        except (FileNotFoundError, NotADirectoryError):
            continue
