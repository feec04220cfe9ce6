"""The server's side of a run: it writes the warden's order, waits for a seat, and reads the report."""

import asyncio
import json
import os
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import IO

from sessions_core.extras import CODE
from sessions_core.pool import SEATS, Pool, Work
from sessions_core.sandbox.orders import MEGABYTE, Limits, Order, Report

SOURCE = Path(__file__).parents[2]
WARDEN_SECONDS = 30
"""What the warden may take on top of the code's time, to fill the folder and empty it."""

pool = Pool(SEATS)
"""Seats of its own, so that no upload waits a minute behind somebody's code."""


class SandboxFault(Exception):
    """The sandbox failed, and not the code."""


@dataclass(frozen=True, slots=True)
class Input:
    name: str
    """A single part of a path."""
    size: int
    open: Callable[[], IO[bytes]]


@dataclass(frozen=True, slots=True)
class Outcome:
    report: Report
    files: list[tuple[str, bytes]]


@dataclass(frozen=True, slots=True)
class Sandbox:
    limits: Limits = field(default_factory=Limits)
    hidden: Sequence[str] = ()
    """Paths that stay unreadable even if they lie among Python's own."""
    font_lists: dict[str, str] = field(default_factory=dict)

    async def run(self, person: Hashable, code: str, inputs: Sequence[Input] = ()) -> Outcome:
        """Cancelling it kills the code. It may raise `SandboxFault` or `LineFull`."""
        work = Work(
            [sys.executable, "-BPSu", "-X", "utf8", "-m", __package__],
            partial(self._write_order, code, inputs),
            seconds=self.limits.seconds + WARDEN_SECONDS,
            # JSON takes up to six bytes for one of the output's, and the names need room too.
            output_bytes=self.limits.result_bytes + 6 * self.limits.output_bytes + 64 * MEGABYTE,
            environment=environment(),
            folder="/",
        )
        return await asyncio.to_thread(_outcome_of, await completed(person, work))

    def _write_order(self, code: str, inputs: Sequence[Input], file: IO[bytes]) -> None:
        order: Order = {
            "code": code,
            "limits": self.limits,
            "libraries": libraries(),
            "hidden": [*self.hidden, tempfile.gettempdir()],
            "temporary": os.path.realpath(tempfile.gettempdir()),
            "font_lists": self.font_lists,
            "files": [(given.name, given.size) for given in inputs],
        }
        file.write(f"{json.dumps(order)}\n".encode())
        for given in inputs:
            began = file.tell()
            with given.open() as content:
                shutil.copyfileobj(content, file)
            if file.tell() - began != given.size:
                raise SandboxFault(f"The stored file {given.name} has changed its size.")


@cache
def libraries() -> list[str]:
    """The entries of `sys.path` that hold Python and its packages, and not a project's own code."""
    standard = Path(sysconfig.get_path("stdlib"))
    specs = filter(None, map(find_spec, CODE.modules))
    homes = {Path(spec.origin).parents[1] for spec in specs if spec.origin and spec.parent}
    return [
        str(path)
        for path in map(Path, dict.fromkeys(sys.path))
        if path.is_relative_to(standard) or path in homes or path.name in ("site-packages", "dist-packages")
    ]


def environment() -> dict[str, str]:
    """None of the site's secrets. Without the second entry, each thread reserves 64 MB."""
    own = {"PYTHONPATH": os.pathsep.join([*libraries(), str(SOURCE)]), "MALLOC_ARENA_MAX": "1"}
    return own | {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}


async def completed(person: Hashable, work: Work) -> bytes:
    """The output of one of our own programs, which must succeed."""
    try:
        ended = await pool.submit(person, work)
    except OSError as error:
        raise SandboxFault(str(error)) from error
    if ended.exceeded:
        raise SandboxFault(f"It passed its limit on {ended.exceeded}.")
    if ended.status:
        lines = ended.errors.decode(errors="replace").strip().splitlines()
        raise SandboxFault(lines[-1] if lines else f"Exit status {ended.status}.")
    return ended.output


def _outcome_of(output: bytes) -> Outcome:
    start = output.index(b"\n") + 1
    report: Report = json.loads(output[:start])
    if report["fault"]:
        raise SandboxFault(report["fault"])
    return Outcome(report, list(_files(report, output, start)))


def _files(report: Report, output: bytes, start: int) -> Iterator[tuple[str, bytes]]:
    for name, size in report["files"]:
        yield name, output[start : start + size]
        start += size
