"""Tells a file's format from its content, and reads it. Each library is imported only for its own format."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from sessions_core.text import storable
from threads.attachments.extraction.extract import MAX_CHARACTERS, Extract, Flaw

PDF = "application/pdf"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
IMAGES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
}
ENCODINGS = ["utf-8", "windows-1252"]
"""Tried in this order, unless there is a byte order mark. Statistical detection misreads short files."""
WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
WORD_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
WORD_MARKS = {f"{WORD}tab": "\t", f"{WORD}br": "\n", f"{WORD}cr": "\n", f"{WORD}noBreakHyphen": "-"}


def read(data: bytes) -> Extract:
    for media_type, signature in IMAGES.items():
        if re.match(signature, data, re.DOTALL):
            from threads.attachments.extraction.images import read_image

            return read_image(data, media_type)
    if re.match(rb"(\xef\xbb\xbf)?\s*%PDF-\d", data):
        return _pdf(data)
    if data.startswith(b"PK\x03\x04"):
        return _docx(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):  # Office's older container, also used for what it encrypts.
        return Extract(flaw="encrypted" if "EncryptedPackage".encode("utf-16-le") in data else "binary")
    return _plain(data)


def _text(text: str, media_type: str, flaw: Flaw | None = None) -> Extract:
    if not text.strip():
        return Extract("unusable", media_type, "empty")
    kept = storable(text[:MAX_CHARACTERS]).replace("\r\n", "\n").replace("\r", "\n")
    return Extract("text", media_type, "cut" if len(text) > MAX_CHARACTERS else flaw, kept.encode())


def _plain(data: bytes) -> Extract:
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup
    if text is None or _is_binary(text[:8192]):
        return Extract(flaw="binary")
    return _text(text, "text/plain")


def _is_binary(sample: str) -> bool:
    """Exports and logs hold stray NULs and control characters too, but few."""
    controls = re.findall(r"[\x01-\x08\x0e-\x19]", sample)
    return sample.count("\0") > len(sample) / 3 or len(controls) > len(sample) / 25


def _pdf(data: bytes) -> Extract:
    from pypdf import PdfReader

    reader = PdfReader(BytesIO(data))
    # A PDF that only restricts printing or copying opens with the empty password.
    if reader.is_encrypted and not reader.decrypt(""):
        return Extract("unusable", PDF, "encrypted")
    pages, size, scanned = [], 0, False
    for number, page in enumerate(reader.pages, 1):
        if text := page.extract_text().strip():
            pages.append(f"[Page {number}]\n{text}")
        elif len(page.images):
            scanned = True
        if (size := size + len(text)) > MAX_CHARACTERS:
            break
    if not pages:
        return Extract("unusable", PDF, "scanned")
    return _text("\n\n".join(pages), PDF, "partly_scanned" if scanned else None)


def _docx(data: bytes) -> Extract:
    if not any(name.startswith("word/") for name in ZipFile(BytesIO(data)).namelist()):
        return Extract(flaw="binary")
    from docx import Document
    from docx.oxml import parse_xml

    document = Document(BytesIO(data))
    related = document.part.rels.values()
    margins = [
        parse_xml(relation.target_part.blob)
        for relation in related
        if relation.reltype.endswith(("/header", "/footer", "/footnotes", "/endnotes"))
    ]
    return _text("".join(_word_text([document.element, *margins])).strip(), DOCX)


def _word_text(elements: Iterable[Any]) -> Iterator[str]:
    """Walks the XML, since python-docx's paragraphs omit tracked insertions, form fields and text boxes."""
    for element in elements:
        if element.tag == f"{WORD}t":
            yield element.text or ""
        elif element.tag in WORD_MARKS:
            yield WORD_MARKS[element.tag]
        elif element.tag not in (f"{WORD}pPr", f"{WORD}del", f"{WORD}moveFrom", WORD_FALLBACK):
            text = "".join(_word_text(element))
            if element.tag == f"{WORD}tc":
                yield f"| {' '.join(text.split())} "
            elif element.tag == f"{WORD}tr":
                yield f"{text}|\n"
            else:
                yield f"{text}\n" if element.tag == f"{WORD}p" else text
