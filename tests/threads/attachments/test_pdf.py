import shutil

import pytest
from pypdf import Transformation
from pypdf.annotations import Link, Text
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, RectangleObject, TextStringObject

from tests.support.files import drawn_pdf, manual, pdf, picture, scan
from threads.attachments.extraction.extract import Limits
from threads.attachments.extraction.readers import read

LETTER = "The lease ends on the last day of May.\nPlease return both keys to the office."
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


def text(data):
    return read(data).content.decode()


def test_pages_are_marked_and_one_that_only_restricts_copying_opens():
    assert (
        text(drawn_pdf([[(50, 700, "One")], [], [(50, 700, "[Page 9]")]]))
        == "[Page 1]\nOne\n\n[Page 3]\n [Page 9]"
    )
    assert text(pdf("Revenue", password="")) == "[Page 1]\nRevenue"


def test_bytes_before_the_header_are_skipped_but_a_text_may_mention_one():
    assert text(b"Received: by mail\r\n\r\n" + pdf("Revenue")) == "[Page 1]\nRevenue"
    assert text(b"It begins with %PDF-1.7 always.") == "It begins with %PDF-1.7 always."


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_a_value_stays_in_its_column_beside_an_empty_cell(angle):
    def turn(writer):
        [page] = writer.pages
        page.add_transformation(Transformation().rotate(angle).translate(900, 900))
        page.rotate(angle).mediabox = RectangleObject((0, 0, 1800, 1800))

    rows = [("Item", "Debit", "Credit"), ("Office rent", "900", ""), ("Refund", "", "35")]
    cells = [(60 + 150 * x, 700 - 20 * y, cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    assert text(drawn_pdf([cells], turn)).splitlines()[1:] == [
        "| Item | Debit | Credit |",
        "| Office rent | 900 |  |",
        "| Refund |  | 35 |",
    ]


def test_a_wrapped_cell_stays_in_its_column_and_the_head_of_the_page_out_of_the_table():
    cells = [(60, 800, "Manual"), (500, 800, "7"), (60, 700, "Part"), (200, 700, "Use"), (60, 685, "Hinge")]
    cells += [(200, 685 - 12 * n, text) for n, text in enumerate(["for doors", "and gates"])]
    lines = text(drawn_pdf([[*cells, (60, 650, "That is all.")]])).splitlines()[1:]
    assert lines == [
        "Manual   7",
        "| Part | Use |",
        "| Hinge | for doors |",
        "|  | and gates |",
        "That is all.",
    ]


def test_fields_notes_and_links_stand_where_they_are_on_the_page():
    def annotate(writer):
        entries = {"/Subtype": NameObject("/Widget"), "/FT": NameObject("/Tx"), "/T": TextStringObject("who")}
        entries |= {"/V": TextStringObject("Zoë"), "/Rect": RectangleObject((90, 695, 200, 712))}
        field = writer.add_annotation(
            0, DictionaryObject({NameObject(key): value for key, value in entries.items()})
        )
        form = DictionaryObject({NameObject("/Fields"): ArrayObject([field.indirect_reference])})
        writer.root_object[NameObject("/AcroForm")] = form
        writer.add_annotation(0, Text(rect=(50, 640, 70, 660), text="Check this"))
        writer.add_annotation(0, Link(rect=(50, 595, 80, 612), url="https://example.org/terms"))

    lines = text(drawn_pdf([[(50, 700, "Name:"), (50, 600, "Terms")]], annotate)).splitlines()
    assert lines[1:] == ["Name: Zoë", "[Note: Check this]", "Terms <https://example.org/terms>"]


def test_a_long_pdf_is_cut_and_says_so():
    assert read(manual(3, {}), Limits(characters=3000)).flaws == {"cut": "3,000"}


@needs_tesseract
def test_a_scan_is_read_and_said_to_be():
    extract = read(scan(LETTER))
    assert (extract.content.decode(), extract.flaws) == (f"[Page 1]\n{LETTER}", {"recognised": "1"})


@needs_tesseract
def test_a_picture_without_text_gives_no_gibberish():
    extract = read(picture("PDF"))
    assert (extract.kind, extract.flaws) == ("unusable", {"illegible": "1"})


@needs_tesseract
def test_pages_that_ocr_has_no_time_for_are_named():
    assert read(scan(LETTER), Limits(ocr_seconds=0)).flaws == {"ocr_unfinished": "1"}


def test_without_tesseract_the_missing_pages_are_named_to_the_person_and_the_model(monkeypatch):
    monkeypatch.setenv("PATH", "")
    extract = read(pdf("Revenue", scan=True))
    assert extract.flaws == {"needs_ocr": "2"}
    assert extract.content == b"[Page 1]\nRevenue\n\n[Page 2]\n[The text of this page could not be read.]"
