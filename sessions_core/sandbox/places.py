"""Works out which files confined code may read."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

SYSTEM = (
    "/etc/ld.so.cache",
    "/dev/urandom",
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "/usr/share/zoneinfo",
)


def readable(libraries: Sequence[str], hidden: Sequence[str]) -> Iterator[tuple[Path, bool]]:
    """Each path, and whether what it holds may be read too, or only listed."""
    secrets = [Path(path).resolve() for path in hidden]
    roots: list[str | Path] = [*libraries, *SYSTEM, *_shared_libraries()]
    for root in {Path(path).resolve() for path in roots}:
        if root.exists():
            yield from _around(root, [secret for secret in secrets if secret.is_relative_to(root)])


def _shared_libraries() -> Iterator[Path]:
    """Extension modules load these: Python's own, and those beside the C library."""
    yield Path(sys.base_prefix, sys.platlibdir)
    for mapping in Path("/proc/self/maps").read_text().splitlines():
        if "/libc.so" in mapping or "/libc-2" in mapping or "/ld-musl" in mapping:
            yield Path(mapping[mapping.index("/") :]).parent


def _around(path: Path, secrets: Sequence[Path]) -> Iterator[tuple[Path, bool]]:
    """Landlock can't make an exception below a folder, so one that holds a secret is given piece by piece."""
    if not (below := [secret for secret in secrets if secret.is_relative_to(path)]):
        yield path, True
    elif path not in below:
        yield path, False
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _around(child, below)
