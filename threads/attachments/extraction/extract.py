from dataclasses import dataclass
from typing import Literal

MAX_CHARACTERS = 1_000_000

MAX_MEGAPIXELS = {"jpeg": 500, "webp": 20, "other": 64}
"""Each keeps a child near 400 MB at most. A progressive JPEG counts as "other"."""

Flaw = Literal[
    "binary", "empty", "encrypted", "scanned", "damaged", "costly", "cut", "partly_scanned", "too_many_pixels"
]


@dataclass(frozen=True, slots=True)
class Extract:
    """What a model can take of a file: UTF-8 text, a JPEG or nothing. `flaw` is why that isn't all of it."""

    kind: Literal["image", "text", "unusable"] = "unusable"
    media_type: str = "application/octet-stream"
    flaw: Flaw | None = None
    content: bytes = b""
