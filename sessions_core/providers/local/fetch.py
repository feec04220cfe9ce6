"""The child process that downloads a model. The target appears whole or not at all."""

import io
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import filelock
import huggingface_hub
from tqdm import tqdm  # type: ignore[import-untyped]

from sessions_core.providers.local.child import Parent
from sessions_core.providers.spec import CONVERTIBLE, DEFAULT_LOCAL_MODEL

REVISIONS = {DEFAULT_LOCAL_MODEL: "a10cc1512eabd3dde888204e902eca88bddb4951"}
SOURCES = ("config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors")

Tell = Callable[[str], None]


def fetch(name: str, target: Path, tell: Tell) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(f"{target}.lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        tell("Waiting for another process to download the local model.")
        lock.acquire()
    try:
        if not target.is_file():
            _make(name, target, tell)
    finally:
        lock.release()


def _make(name: str, target: Path, tell: Tell) -> None:
    scratch = Path(f"{target}.partial")
    # After a kill, finished downloads are used again. The hub's client can't resume unfinished ones.
    for unfinished in scratch.rglob("*.incomplete"):
        unfinished.unlink()
    if CONVERTIBLE.fullmatch(name):
        for file in SOURCES:
            _download(name, file, scratch, tell)
        tell("Converting the local model for this machine.")
        from sessions_core.providers.local.convert import convert

        made = scratch / "model.gguf"
        try:
            convert(scratch, made)
        except Exception:
            # A damaged download would fail the same way for ever.
            shutil.rmtree(scratch)
            raise
    else:
        owner, repo, file = name.split("/", 2)
        made = _download(f"{owner}/{repo}", file, scratch, tell)
    with made.open("rb+") as written:
        os.fsync(written.fileno())
    made.replace(target)
    shutil.rmtree(scratch)


def _download(repo: str, file: str, folder: Path, tell: Tell) -> Path:
    class Progress(tqdm):  # type: ignore[misc]
        told_at = 0.0

        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **{**options, "disable": False, "file": io.StringIO()})

        def display(self, *args: Any, **options: Any) -> None:
            if (self.total or 0) > 10e6 and time.monotonic() - self.told_at >= 0.5:
                self.told_at = time.monotonic()
                tell(f"Downloading the local model: {self.n / 1e6:.0f} of {self.total / 1e6:.0f} MB.")

    path = huggingface_hub.hf_hub_download(
        repo, file, revision=REVISIONS.get(repo), local_dir=folder, tqdm_class=Progress
    )
    return Path(path)


def main() -> None:
    parent = Parent()
    try:
        fetch(parent.orders["name"], Path(parent.orders["target"]), lambda text: parent.report(progress=text))
    except Exception as error:
        # The hub's client wraps the telling error in a general one.
        cause = error.__cause__ or error
        parent.report(error=" ".join(f"{type(cause).__name__}: {cause}".split())[:300])


if __name__ == "__main__":
    main()
