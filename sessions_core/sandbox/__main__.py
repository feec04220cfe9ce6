"""The warden. It reads an order, forks the process that runs the code, watches it, and writes a report."""

import json
import os
import sys
from typing import NoReturn

from sessions_core.sandbox.cell import run_cell
from sessions_core.sandbox.folder import Folder, choose
from sessions_core.sandbox.orders import Limits, Order, Report
from sessions_core.sandbox.walls import Breach, confine
from sessions_core.sandbox.watch import Watch

CONFINED = b"confined"


def main() -> NoReturn:
    order: Order = json.loads(sys.stdin.buffer.readline())
    limits = order["limits"] = Limits(*order["limits"])
    folder = Folder(order["temporary"])
    folder.fill(order, sys.stdin.buffer)
    (output, printing), (verdict, telling), (waiting, release) = os.pipe(), os.pipe(), os.pipe()
    if not (pid := os.fork()):
        folder.disown()
        os.close(release)
        _run_confined(order, folder, printing, telling, waiting)
    os.close(printing)
    os.close(telling)
    watch = Watch(pid, output, folder, limits)
    os.write(release, b"!")
    said = os.read(verdict, 2**16)
    status, exceeded = watch.until_the_end()

    written = [] if folder.exceeded(limits) else folder.written()
    files, omitted = choose(written, limits)
    if status or exceeded:
        files, omitted = [], [(name, "failed") for name, _size in written]
    report: Report = {
        "fault": "" if said == CONFINED else said.decode() or "The process ended before it was confined.",
        "status": status,
        "exceeded": exceeded,
        "output": watch.output[: limits.output_bytes].decode(errors="replace"),
        "deleted": folder.deleted(),
        "omitted": omitted,
        "files": files,
    }
    print(json.dumps(report), flush=True)
    sys.stdout.buffer.writelines(folder.read(name) for name, _size in files)
    sys.stdout.buffer.flush()
    folder.remove()
    os._exit(0)  # Somebody waits, and nothing is left to tidy.


def _run_confined(order: Order, folder: Folder, printing: int, telling: int, waiting: int) -> NoReturn:
    if not os.read(waiting, 1):  # The warden could not begin to watch.
        os._exit(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(printing, 1)
    os.dup2(printing, 2)
    os.chdir(folder.files)
    try:
        confine(order, folder)
    except Exception as error:
        reason = str(error) if isinstance(error, Breach) else f"{type(error).__name__}: {error}"
        os.write(telling, reason[:1000].encode(errors="replace"))
        os._exit(1)
    os.write(telling, CONFINED)
    os.closerange(3, 2**10)  # The code can't speak for the warden, or to it.
    run_cell(order, folder.scratch)


main()
