"""Tells a file's format from its content, and reads it. Each library is imported only for its own format."""

import re
from collections.abc import Iterable
from io import BytesIO
from zipfile import ZipFile

from sessions_core.text import storable
from threads.attachments.extraction.extract import PDF, PPTX, Extract, Flaws, Limits, unusable

DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
XLS = "application/vnd.ms-excel"
OPEN_DOCUMENT = re.compile(rb"application/vnd\.oasis\.opendocument\.(text|spreadsheet|presentation)")
IMAGES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    "image/avif": rb"\0...ftyp(avi[fs]|mif1.{4,20}avif)",
    "image/heic": rb"\0...ftyp(hei[cxms]|hev[cx]|m[is]f1)",
    "image/tiff": rb"II[*+]\0|MM\0[*+]",
    "image/bmp": rb"BM.{8}..\0\0[\x0c-\x7c]\0\0\0",
}


def read(data: bytes, limits: Limits = Limits(), *, images_as_text: bool = False) -> Extract:  # noqa: B008
    flaws: Flaws = {}
    for media_type, signature in IMAGES.items():
        if re.match(signature, data, re.DOTALL):
            from threads.attachments.extraction import images

            if not images_as_text:
                return images.read_image(data, media_type)
            return as_text(images.text_in(data, media_type, limits, flaws), media_type, flaws, limits)
    if data.startswith(b"PK\x03\x04"):
        return _zipped(data, limits)
    if data.startswith(b"\xd0\xcf\x11\xe0"):  # Office's older container, also used for what it encrypts.
        return _compound(data, limits)
    # Mail programs and scanners put bytes before the header. A text may only mention one.
    if (header := re.search(rb"%PDF-\d\.\d", data[:1024])) and (
        not data[: header.start()].strip() or b"startxref" in data[-2048:]
    ):
        from threads.attachments.extraction.pdf import read_pdf

        return as_text(read_pdf(data, limits, flaws), PDF, flaws, limits)
    from threads.attachments.extraction.plain import read_plain

    return as_text(read_plain(data, limits, flaws), "text/plain", flaws, limits)


def _zipped(data: bytes, limits: Limits) -> Extract:
    from threads.attachments.extraction.office import excel, open_document, powerpoint, word
    from threads.attachments.extraction.office.package import Package

    package, flaws = Package(ZipFile(BytesIO(data))), Flaws()
    if package.has("mimetype") and (kind := OPEN_DOCUMENT.match(package.archive.read("mimetype"))):
        return as_text(open_document.read(package, flaws), kind[0].decode(), flaws, limits)
    if package.main.startswith("word/"):
        return as_text(word.read(package, flaws), DOCX, flaws, limits)
    if package.main.startswith("ppt/"):
        return as_text(powerpoint.read(package, flaws), PPTX, flaws, limits)
    if package.main.endswith(".bin"):
        return as_text(excel.read_values(data, flaws), XLS, flaws, limits)
    if package.main.startswith("xl/"):
        return as_text(excel.read(data, package, flaws), XLSX, flaws, limits)
    return unusable("binary")


def _compound(data: bytes, limits: Limits) -> Extract:
    def has_stream(name: str) -> bool:
        return f"{name}\0".encode("utf-16-le") in data

    if has_stream("EncryptedPackage"):
        return unusable("encrypted")
    if has_stream("Workbook") and not (has_stream("WordDocument") or has_stream("PowerPoint Document")):
        from threads.attachments.extraction.office.excel import read_values

        flaws = Flaws()
        return as_text(read_values(data, flaws), XLS, flaws, limits)
    return unusable("binary")


def as_text(pieces: Iterable[str], media_type: str, flaws: Flaws, limits: Limits) -> Extract:
    """The reader adds to `flaws` as it goes, and is left once the text is long enough."""
    kept, size = [], 0
    for piece in pieces:
        kept.append(piece)
        if (size := size + len(piece)) > limits.characters:
            flaws["cut"] = f"{limits.characters:,}"
            break
    text = storable("".join(kept)[: limits.characters]).replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        return Extract("unusable", media_type, flaws or {"empty": ""})
    return Extract("text", media_type, flaws, (text if media_type == "text/plain" else text.strip()).encode())
