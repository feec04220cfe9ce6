"""Text files, in whatever encoding they were saved."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator

import chardet
from chardet import EncodingEra
from striprtf.striprtf import rtf_to_text

from threads.attachments.extraction.extract import Flaws, Limits

CERTAIN = ("ascii", "utf-", "utf_")
RTF_MARKS = re.compile(rb"\\(?:striked?|super|sub|deleted|footnote|annotation)(?![a-z0])")
"""Control words whose meaning striprtf loses. A 0 turns one off."""


def encoding_of(data: bytes, *, dos: bool = False) -> str:
    era = EncodingEra.MODERN_WEB | EncodingEra.DOS if dos else EncodingEra.MODERN_WEB
    found = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1)
    return found["encoding"] or "utf-8"


def read_plain(data: bytes, limits: Limits, flaws: Flaws) -> Iterator[str]:
    if (rtf := data.removeprefix(BOM_UTF8)).startswith(b"{\\rtf"):  # It is ASCII, and names its own encoding.
        if b"\\pict" in rtf:
            flaws["pictures"] = ""
        if RTF_MARKS.search(rtf):
            flaws["rtf_marks"] = ""
        yield rtf_to_text(rtf.decode("cp1252", "replace"), errors="replace")  # type: ignore[no-untyped-call]
        return
    data = data[: 4 * limits.characters + 8]
    encoding = encoding_of(data)
    text = data.decode(encoding, "replace")
    if _is_binary(text[:8192]):
        flaws["binary"] = ""
        return
    if not encoding.lower().startswith(CERTAIN):
        flaws["guessed_encoding"] = encoding
    if re.search("[\0\ufffd]", text[: limits.characters]):
        flaws["bad_bytes"] = ""
    yield text


def _is_binary(sample: str) -> bool:
    """Exports and logs hold stray NULs and control characters too, but few."""
    controls = re.findall(r"[\x01-\x08\x0e-\x19]", sample)
    return sample.count("\0") > len(sample) / 3 or len(controls) > len(sample) / 25
