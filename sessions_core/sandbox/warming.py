"""Does once what confined code would have to do at each run, since it can keep nothing.

As a program, it runs no code but this. It leaves Python's bytecode beside the libraries, where it may, and
prints matplotlib's list of fonts.
"""

import io
import json
import os
import shutil
import sys
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from sessions_core.sandbox.folder import Folder
from sessions_core.sandbox.orders import FOLDER_PREFIX

ABANDONED_SECONDS = 3600


def main(temporary: str) -> None:
    _sweep(Path(temporary))
    folder = Folder(temporary)
    os.environ.update(HOME=str(folder.scratch), MPLCONFIGDIR=str(folder.scratch), MPLBACKEND="agg")
    os.chdir(folder.files)
    import_module("docx")
    table = import_module("pandas").read_csv(io.StringIO("a,b\n1,2"))
    table.plot().figure.savefig(io.BytesIO())
    table.to_excel(io.BytesIO())
    repr(table)
    print(json.dumps({path.name: path.read_text() for path in folder.scratch.glob("fontlist-*.json")}))
    folder.remove()


def _sweep(temporary: Path) -> None:
    """A power cut, or the end of a whole container, takes the janitors with it."""
    for path in temporary.glob(f"{FOLDER_PREFIX}*"):
        with suppress(OSError, RecursionError):
            status = path.lstat()
            if status.st_uid == os.getuid() and time.time() - status.st_mtime > ABANDONED_SECONDS:
                shutil.rmtree(path)


if __name__ == "__main__":
    main(sys.argv[1])
