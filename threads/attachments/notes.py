"""Says why a model gets less than all of a file, or can't be sure of it. The model is told the same."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from threads.attachments.extraction.extract import MAX_MEGAPIXELS, Flaw


def note_on(flaws: Mapping[Flaw, str]) -> str:
    sentences: dict[Flaw, str] = {
        "binary": _(
            "The model can’t read this format. It takes images, PDF, DOCX, Excel, PPTX, "
            "OpenDocument and text."
        ),
        "empty": _("The model gets nothing from this file: it holds no text."),
        "encrypted": _("The model can’t read this file: it is encrypted. Attach a copy without a password."),
        "damaged": _("The model can’t read this file: it seems to be damaged."),
        "costly": _("The model can’t read this file: opening it takes too much time or memory."),
        "too_many_pixels": _(
            "The model can’t read an image this large. It takes %(jpeg)d megapixels as an ordinary JPEG, "
            "%(webp)d as WebP, and %(other)d in any other format. Attach a smaller copy."
        ),
        "first_image": _("The model gets only the first of this file’s %(what)s pages."),
        "cut": _("The model gets at most the first %(what)s characters."),
        "guessed_encoding": _(
            "The text was read as %(what)s, which is a guess. If letters look wrong, save it as UTF-8."
        ),
        "bad_bytes": _("Some characters are damaged, and show as �."),
        "unknown_symbols": _("Some signs in the font %(what)s are unknown, and show as �."),
        "uncalculated": _(
            "Some formulas have no stored result. Open the file in a spreadsheet program, and save it again."
        ),
        "embedded": _("A document embedded in it is left out. Open the file in Word, and save it again."),
        "rtf_marks": _(
            "Struck, deleted, raised and lowered text looks like any other, and footnotes and comments are "
            "left out. Save it as DOCX to keep them."
        ),
        "plain_numbers": _("Its numbers come without their formats, such as a percent sign or a currency."),
        "pictures": _("The model gets the text, but not the pictures."),
        "recognised": _("OCR read these pages, and may have made mistakes: %(what)s."),
        "needs_ocr": _(
            "The text of these pages is missing, as only OCR can read them: %(what)s. "
            "For that, the server needs Tesseract (the package tesseract-ocr)."
        ),
        "illegible": _(
            "OCR found no legible text on these pages: %(what)s. "
            "If they have some, the server may lack Tesseract’s package for their language."
        ),
        "ocr_unfinished": _(
            "The text of these pages is missing, as OCR ran out of time: %(what)s. "
            "Add them as a file of their own."
        ),
    }
    return " ".join(sentences[flaw] % {**MAX_MEGAPIXELS, "what": what} for flaw, what in flaws.items())
