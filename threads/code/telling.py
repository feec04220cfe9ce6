"""Words a run's outcome for the model. Whatever did not go in or come back, it says so."""

import json
import signal
from collections.abc import Iterator, Sequence

from sessions_core.sandbox.orders import MEGABYTE, Limit, Limits, Omission, Report
from threads.code.inputs import FOLDER_BYTES, FOLDER_FILES, Inputs

LIST_CHARACTERS = 1500


def told(report: Report, inputs: Inputs, limits: Limits, characters: int) -> str:
    """The output gives way to the notes, and loses its middle, since an error stands at its end."""
    notes = [f"[{note}]" for note in (*_ending(report, limits), *_on_files(report, inputs, limits))]
    output = report["output"].rstrip() or "[Nothing was printed.]"
    half = max(characters - sum(map(len, notes)) - 100, characters // 4) // 2
    if (excess := len(output) - 2 * half) > 0:
        output = f"{output[:half]}\n[Left out here: {excess:,} characters.]\n{output[-half:]}"
    return "\n".join([output, *notes])


def _ending(report: Report, limits: Limits) -> Iterator[str]:
    passed: dict[Limit, str] = {
        "seconds": f"ran for more than {limits.seconds:g} seconds",
        "threads": f"had more than {limits.threads} threads",
        "disk": f"wrote more than {limits.disk_bytes // MEGABYTE:,} MB",
        "entries": f"made more than {limits.entries:,} files and folders, or nested them too deeply",
        "output": f"printed more than {limits.output_bytes // MEGABYTE} MB",
    }
    if report["exceeded"]:
        yield f"The code was stopped: it {passed[report['exceeded']]}."
    elif (status := report["status"]) < 0:
        memory = limits.memory_bytes // MEGABYTE
        yield f"The code crashed: {signal.strsignal(-status)}. It may use {memory:,} MB of memory."
    elif status:
        yield f"The code failed, with exit status {status}."


def _on_files(report: Report, inputs: Inputs, limits: Limits) -> Iterator[str]:
    reasons: dict[Omission, str] = {
        "failed": "the run failed",
        "too_large": f"a file holds at most {limits.file_bytes // MEGABYTE:,} MB",
        "too_many": f"a call returns at most {limits.files} files (a zip counts as one)",
        "too_much": f"a call returns at most {limits.result_bytes // MEGABYTE:,} MB",
    }
    room = f"{FOLDER_FILES} files and {FOLDER_BYTES // MEGABYTE} MB"
    lists = {
        "The folder held at the start": [given.name for given in inputs.given],
        f"Not in the folder, which takes {room}": inputs.crowded_out,
        "Not in the folder, as the server has lost them": inputs.lost,
        "Deleted for this call only, as the thread keeps its files": report["deleted"],
        "Subfolders are not kept, so each / became _ in": [n for n, _size in report["files"] if "/" in n],
    }
    for omission, reason in reasons.items():
        lists[f"Not kept, as {reason}"] = [name for name, why in report["omitted"] if why == omission]
    return (f"{heading}: {_listed(names)}." for heading, names in lists.items() if names)


def _listed(names: Sequence[str]) -> str:
    shown: list[str] = []
    for name in names:
        if sum(map(len, shown)) > LIST_CHARACTERS:
            return f"{', '.join(shown)} and {len(names) - len(shown):,} more"
        shown.append(json.dumps(name, ensure_ascii=False))
    return ", ".join(shown)
