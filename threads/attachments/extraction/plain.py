"""Text files, in whatever encoding they were saved."""

import re
from collections.abc import Iterator

import chardet
from chardet import EncodingEra
from striprtf.striprtf import rtf_to_text

from threads.attachments.extraction.extract import Flaws, Limits

CERTAIN = ("ascii", "utf-", "utf_")


def encoding_of(data: bytes, *, dos: bool = False) -> str:
    era = EncodingEra.MODERN_WEB | EncodingEra.DOS if dos else EncodingEra.MODERN_WEB
    found = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1)
    return found["encoding"] or "utf-8"


def read_plain(data: bytes, limits: Limits, flaws: Flaws) -> Iterator[str]:
    if data.startswith(b"{\\rtf"):  # It is ASCII, and names its own encoding.
        if b"\\pict" in data:
            flaws["pictures"] = ""
        yield rtf_to_text(data.decode("cp1252", "replace"), errors="replace")  # type: ignore[no-untyped-call]
        return
    data = data[: 4 * limits.characters + 8]
    encoding = encoding_of(data)
    text = data.decode(encoding, "replace")
    if _is_binary(text[:8192]):
        flaws["binary"] = ""
        return
    if not encoding.lower().startswith(CERTAIN):
        flaws["guessed_encoding"] = encoding
    elif "\ufffd" in text[: limits.characters]:
        flaws["bad_bytes"] = ""
    yield text


def _is_binary(sample: str) -> bool:
    """Exports and logs hold stray NULs and control characters too, but few."""
    controls = re.findall(r"[\x01-\x08\x0e-\x19]", sample)
    return sample.count("\0") > len(sample) / 3 or len(controls) > len(sample) / 25
