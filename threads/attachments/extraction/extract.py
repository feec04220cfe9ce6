import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

MAX_CHARACTERS = 1_000_000

MAX_MEGAPIXELS = {"jpeg": 500, "webp": 20, "other": 64}
"""Each keeps a child near 400 MB at most. A progressive JPEG counts as "other"."""

PDF = "application/pdf"
PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
ODP = "application/vnd.oasis.opendocument.presentation"
PAGE_MARK = re.compile(r"^\[(?:Page|Slide) (\d+)\]\n", re.MULTILINE)
"""Begins each page in the text of a PDF or a presentation."""

Flaw = Literal[
    "binary",
    "empty",
    "encrypted",
    "damaged",
    "costly",
    "cut",
    "too_many_pixels",
    "first_image",
    "guessed_encoding",
    "bad_bytes",
    "unknown_symbols",
    "uncalculated",
    "pictures",
    "embedded",
    "rtf_marks",
    "plain_numbers",
    "recognised",
    "needs_ocr",
    "illegible",
    "ocr_unfinished",
]
Flaws = dict[Flaw, str]
"""Each with what it concerns, such as pages or an encoding."""


@dataclass(frozen=True, slots=True)
class Limits:
    characters: int = MAX_CHARACTERS
    ocr_seconds: int = 40
    seconds: int = 30
    """Of processor time, besides that of OCR."""
    memory_bytes: int = 2**30

    @property
    def clock_seconds(self) -> int:
        """On a busy machine, processor time takes much longer to use up."""
        return 10 * self.seconds + self.ocr_seconds


@dataclass(frozen=True, slots=True)
class Extract:
    """What a model can take of a file: UTF-8 text, a JPEG or nothing. `flaws` say what falls short."""

    kind: Literal["image", "text", "unusable"] = "unusable"
    media_type: str = "application/octet-stream"
    flaws: Mapping[Flaw, str] = field(default_factory=dict)
    content: bytes = b""


def unusable(flaw: Flaw, media_type: str = "application/octet-stream") -> Extract:
    return Extract("unusable", media_type, {flaw: ""})


def paged(label: Literal["Page", "Slide"], number: int, text: str) -> str:
    """A line of the page that looks like a mark is indented, so that it can't pass for one."""
    return f"[{label} {number}]\n" + PAGE_MARK.sub(r" \g<0>", f"{text}\n")


def table_row(cells: list[str]) -> str:
    return "".join(f"| {' '.join(cell.split()).replace('|', '¦')} " for cell in cells) + "|\n"
