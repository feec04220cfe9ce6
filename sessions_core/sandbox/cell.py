"""Runs code as a notebook runs a cell: the value of a last expression is printed, and figures are kept."""

import ast
import linecache
import mimetypes
import os
import site
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from sessions_core.sandbox.figures import Figures
from sessions_core.sandbox.orders import Order

NAME = "<code>"
SETTINGS = {
    "MPLBACKEND": "agg",
    "COLUMNS": "200",
    # Each thread of these would take address space, which is what the limit on memory counts.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}
NO_WAL = (
    "A database in WAL mode needs a shared memory map, which the sandbox doesn't allow. To read it, use "
    "sqlite3.connect('file:NAME?immutable=1', uri=True). To change it, or if it has a -wal file, execute "
    "'PRAGMA locking_mode=EXCLUSIVE' first on a new connection."
)
NO_SHARED_MAP = (
    "The sandbox allows no shared memory map. Read the file, or map a private copy: "
    "access=mmap.ACCESS_COPY, or mode 'c' in numpy."
)


def run_cell(order: Order, scratch: Path) -> NoReturn:
    """It ends through `sys.exit`, so that files which the code left open are written out."""
    os.environ.clear()
    os.environ.update(SETTINGS | dict.fromkeys(("HOME", "TMPDIR", "MPLCONFIGDIR"), str(scratch)))
    sys.path[:], sys.argv[:] = [*order["libraries"], str(Path.cwd())], [NAME]
    mimetypes.knownfiles.clear()  # They can be seen, but not read.
    site.setquit()
    figures = Figures(Path.cwd())
    sys.meta_path.insert(0, figures)
    try:
        _execute(order["code"])
    except SystemExit as leaving:
        if leaving.code:
            raise
    except BaseException as error:
        _report(error, order["limits"].memory_bytes)
        sys.exit(1)
    figures.keep_unsaved()
    sys.exit(0)


def _execute(code: str) -> None:
    linecache.cache[NAME] = (len(code), None, code.splitlines(keepends=True), NAME)
    main = sys.modules["__main__"] = ModuleType("__main__")
    scope = vars(main)
    scope["display"] = print
    tree = compile(code, NAME, "exec", ast.PyCF_ONLY_AST)
    assert isinstance(tree, ast.Module)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, NAME, "exec"), scope)
    if isinstance(last, ast.Expr):
        sys.displayhook(eval(compile(ast.Expression(last.value), NAME, "eval"), scope))


def _report(error: BaseException, memory_bytes: int) -> None:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename != NAME:
        frames = frames.tb_next
    if isinstance(error, MemoryError):
        error.add_note(f"The code may use {memory_bytes // 2**20:,} MB of memory.")
    causes = (error, error.__cause__)  # pandas wraps SQLite's errors.
    if any(getattr(cause, "sqlite_errorname", "").startswith("SQLITE_IOERR_SHM") for cause in causes):
        error.add_note(NO_WAL)
    elif isinstance(error, PermissionError) and _is_from_mmap(error):
        error.add_note(NO_SHARED_MAP)
    elif isinstance(error, PermissionError):
        error.add_note("The sandbox allows no network, no other process, and no file outside the folder.")
    traceback.print_exception(type(error), error, frames)


def _is_from_mmap(error: PermissionError) -> bool:
    """The error doesn't name the call that was refused, but the line that raised it does."""
    return not error.filename and "mmap(" in (traceback.extract_tb(error.__traceback__)[-1].line or "")
