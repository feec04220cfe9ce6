"""A PDF's pages, with what was filled in or noted on them. A page without usable text goes to OCR."""

import ctypes
import re
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from typing import Any

import pypdfium2 as pdfium
from PIL import Image
from pypdfium2 import raw

from threads.attachments.extraction import layout
from threads.attachments.extraction.extract import Flaws, Limits, paged
from threads.attachments.extraction.layout import Line, Word
from threads.attachments.extraction.ocr import OCR_SIDE, Recogniser

STAMP_CHARACTERS = 200
"""A page that is mostly a picture, with no more text than this, counts as a scan."""
UNMAPPED_SHARE = 0.3
OUTLINES = 50
"""So many drawn shapes on a page without text may be its letters."""
SHOWN_SIDE = 1600
MISSING = "[The text of this page could not be read.]"
UNREAD_PICTURE = "[Any text in the picture on this page could not be read.]"
TICK_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)


def read_pdf(data: bytes, limits: Limits, flaws: Flaws) -> Iterator[str]:
    try:
        document = _opened(data)
    except pdfium.PdfiumError as error:
        if error.err_code not in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise
        flaws["encrypted"] = ""
        return
    recogniser, held, has_text = Recogniser(limits.ocr_seconds, flaws), "", False
    for number, page in enumerate(document, 1):
        text = _page_text(document, page, partial(recogniser.read, number))
        page.close()
        held += f"{paged('Page', number, text)}\n" if text else ""
        # A file with nothing but missing pages has no text.
        if has_text := has_text or text not in ("", MISSING):
            yield held
            held = ""


def picture_of_page(data: bytes, number: int) -> bytes:
    document, jpeg = _opened(data), BytesIO()
    if 0 < number <= len(document):
        _drawn(document[number - 1], SHOWN_SIDE).convert("RGB").save(jpeg, "JPEG", quality=85)
    return jpeg.getvalue()


def _opened(data: bytes) -> Any:
    document = pdfium.PdfDocument(data[max(data.find(b"%PDF-", 0, 1024), 0) :])
    document.init_forms()
    return document


def _drawn(page: Any, side: int) -> Image.Image:
    picture: Image.Image = page.render(scale=side / max(page.get_size())).to_pil()
    return picture


def _page_text(document: Any, page: Any, recognise: Callable[[Callable[[], Image.Image]], list[Line]]) -> str:
    lines, is_garbled = _lines(page.get_textpage(), page.get_rotation())
    needs_ocr = is_garbled or _is_scan(page, sum(len(word.text) for line in lines for word in line))
    if is_garbled:
        lines = []
    seen = recognise(partial(_drawn, page, OCR_SIDE)) if needs_ocr else []
    # The page's own text is in the picture too, and is exact.
    exact = {word.text for line in lines for word in line}
    recognised = [line for line in seen if 2 * sum(word.text in exact for word in line) <= len(line)]
    gap = "" if not needs_ocr or seen else UNREAD_PICTURE if exact else MISSING
    for word, is_link in _annotations(document, page):
        (layout.append if is_link else layout.insert)(lines, word)
    texts = [layout.text_of(recognised) or gap, layout.text_of(lines)]
    return "\n".join(filter(None, texts))


def _lines(text_page: Any, rotation: int) -> tuple[list[Line], bool]:
    """Also whether its fonts fail to say which letters they draw."""
    text, handle = text_page.get_text_range(errors="replace"), text_page.raw
    if len(text) != text_page.count_chars():
        codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(text_page.count_chars()))
        text = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)
    first, last = raw.FS_RECTF(), raw.FS_RECTF()
    lines: list[Line] = [[]]
    unmapped = 0
    for found in re.finditer(r"\n|[^ \r\n\t]+", text):
        if found[0] == "\n":
            lines.append([])
            continue
        raw.FPDFText_GetLooseCharBox(handle, found.start(), first)
        raw.FPDFText_GetLooseCharBox(handle, found.end() - 1, last)
        if (
            raw.FPDFText_HasUnicodeMapError(handle, found.start()) == 1
            or "\ue000" <= found[0][-1] <= "\uf8ff"
        ):
            unmapped += len(found[0])
        # PDFium marks a hyphen at the end of a line, and joins the word.
        spelled = found[0].replace("\ufffe", "").replace("\x02", "")
        word, end = _placed(spelled, first, rotation), _placed("", last, rotation)
        lines[-1].append(word)
        if end.top > word.bottom:
            lines.append([])
        else:
            word.widen(end)
    return layout.rejoined(lines), unmapped > UNMAPPED_SHARE * len(text)


def _placed(text: str, box: Any, rotation: int) -> Word:
    """As the page is shown."""
    xs, ys = (box.left, box.right), (box.bottom, box.top)
    (left, right), (top, bottom) = (ys, xs) if rotation % 180 else (xs, ys)
    if rotation >= 180:
        left, right = -left, -right
    if rotation in (0, 270):
        top, bottom = -top, -bottom
    return Word(text, min(left, right), max(left, right), min(top, bottom), max(top, bottom))


def _is_scan(page: Any, characters: int) -> bool:
    if characters > STAMP_CHARACTERS:
        return False
    objects = list(page.get_objects())
    boxes = [each.get_bounds() for each in objects if each.type == raw.FPDF_PAGEOBJ_IMAGE]
    if not characters:
        return bool(boxes) or len(objects) > OUTLINES
    width, height = page.get_size()
    return bool(
        sum((right - left) * (top - bottom) for left, bottom, right, top in boxes) > width * height / 2
    )


def _annotations(document: Any, page: Any) -> Iterator[tuple[Word, bool]]:
    """Each with whether it is a link."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        raw.FPDFAnnot_GetRect(annotation, box)
        is_hidden = raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
        if not is_hidden and (text := " ".join(_annotation_text(document, annotation).split())):
            word = _placed(text, box, page.get_rotation())
            yield word, raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_LINK
        raw.FPDFPage_CloseAnnot(annotation)


def _annotation_text(document: Any, annotation: Any) -> str:
    kind = raw.FPDFAnnot_GetSubtype(annotation)
    if kind == raw.FPDF_ANNOT_WIDGET:
        if not (form := document.formenv):
            return _string(raw.FPDFAnnot_GetStringValue, annotation, b"V")
        if raw.FPDFAnnot_GetFormFieldType(form, annotation) in TICK_BOXES:
            return "☑" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
        return _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
    if kind == raw.FPDF_ANNOT_LINK:
        action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
        address = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(document, action, None, 0) + 1)
        raw.FPDFAction_GetURIPath(document, action, address, len(address))
        return f"<{address.value.decode(errors='replace')}>" if address.value else ""
    note = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if kind == raw.FPDF_ANNOT_STRIKEOUT:
        return f"[Struck out here{': ' * bool(note)}{note}]"
    return f"[Note: {note}]" if note and kind != raw.FPDF_ANNOT_POPUP else ""


def _string(getter: Callable[..., int], *arguments: object) -> str:
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
