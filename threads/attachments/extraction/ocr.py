"""Reads pictures of text with Tesseract, where it is installed."""

import csv
import os
import shutil
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from io import BytesIO
from itertools import groupby

from PIL import Image

from threads.attachments.extraction.extract import Flaw, Flaws
from threads.attachments.extraction.layout import Line, Word

LEAST_CONFIDENCE = 65
"""Of 100. Handwriting, photos and languages that aren't installed stay below it."""
LISTED_RANGES = 12
OCR_SIDE = 3000


class Recogniser:
    """Reads the pages of one file until its time is up, and keeps the file's flaws current."""

    def __init__(self, seconds: float, flaws: Flaws) -> None:
        self._seconds_left, self._flaws = seconds, flaws
        self._pages = defaultdict[Flaw, list[int]](list)

    def read(self, page: int, draw: Callable[[], Image.Image]) -> list[Line]:
        """Empty where the text can't be had."""
        began = time.monotonic()
        outcome, lines = self._attempt(draw)
        self._seconds_left -= time.monotonic() - began
        self._pages[outcome].append(page)
        self._flaws[outcome] = _ranges(self._pages[outcome])
        return lines

    def _attempt(self, draw: Callable[[], Image.Image]) -> tuple[Flaw, list[Line]]:
        if not shutil.which("tesseract"):
            return "needs_ocr", []
        if self._seconds_left <= 0:
            return "ocr_unfinished", []
        draw().convert("L").save(picture := BytesIO(), "PPM")
        try:
            table = self._run(
                "stdin", "stdout", "-l", self._languages, "--psm", "1", "tsv", stdin=picture.getvalue()
            )
        except subprocess.TimeoutExpired:
            return "ocr_unfinished", []
        except subprocess.CalledProcessError:
            return "illegible", []
        lines = _confident_lines(table)
        return "recognised" if lines else "illegible", lines

    @cached_property
    def _languages(self) -> str:
        return "+".join(name for name in self._run("--list-langs").splitlines()[1:] if name != "osd")

    def _run(self, *arguments: str, stdin: bytes = b"") -> str:
        return subprocess.run(
            ["tesseract", *arguments],
            input=stdin,
            capture_output=True,
            check=True,
            timeout=max(self._seconds_left, 1),
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        ).stdout.decode()


def _confident_lines(table: str) -> list[Line]:
    found = csv.DictReader(table.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    rows = [row for row in found if (row["text"] or "").strip()]
    letters = sum(len(row["text"]) for row in rows)
    if sum(float(row["conf"]) * len(row["text"]) for row in rows) <= LEAST_CONFIDENCE * letters:
        return []
    lines = [
        list(line)
        for _, line in groupby(rows, lambda row: (row["block_num"], row["par_num"], row["line_num"]))
    ]
    return [[_word(row, max(int(other["height"]) for other in line)) for row in line] for line in lines]


def _word(row: dict[str, str], line_height: int) -> Word:
    left, top = int(row["left"]), int(row["top"])
    return Word(row["text"], left, left + int(row["width"]), top, top + 1.2 * line_height)


def _ranges(pages: list[int]) -> str:
    """`1-3, 7`."""
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    named = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return ", ".join(named[:LISTED_RANGES] + ["…"] * (len(named) > LISTED_RANGES))
