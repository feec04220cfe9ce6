from io import BytesIO
from typing import get_args
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest
from docx.oxml import OxmlElement
from PIL import Image

from tests.support.files import pdf, picture, saved
from threads.attachments.extraction.extract import MAX_CHARACTERS, Flaw, Limits
from threads.attachments.extraction.isolation import extract_of, start_reading
from threads.attachments.extraction.readers import read
from threads.attachments.notes import note_on

WESTERN = [
    "Café",
    "naïve",
    "ok",
    "name;price\nMüller;5 €\n“Señor”;7 €\n",
    "x=a[i]^~b|c&&{}$#@!;;%^&*(){}[]<>\n" * 20 + "é",
    "\x1b[31mERROR\x1b[0m déjà vu\n" * 9,
    "25°C ±2 µm ½ § © ® ™\n",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", WESTERN, ids=range(len(WESTERN)))
def test_text_reads_the_same_however_it_was_saved(text, encoding):
    mark = "\ufeff" if encoding.endswith(("le", "be")) else ""
    assert read((mark + text.replace("\n", "\r\n")).encode(encoding)).content.decode() == text


@pytest.mark.parametrize(
    ("text", "encoding", "named"),
    [
        ("name;price\nMüller;5 €\n“Señor”;7 €\n", "cp1252", "Windows-1252"),
        ("Отпуск начинается в июле, заявление нужно подать заранее.", "cp1251", "Windows-1251"),
        ("会議は午後三時から第二会議室で行います。資料を持ってきてください。", "cp932", "CP932"),
        ("会议改到下午三点，请大家提前准备好材料。", "gbk", "GB18030"),
    ],
)
def test_an_older_encoding_is_read_and_named_as_a_guess(text, encoding, named):
    extract = read(text.encode(encoding))
    assert (extract.content.decode(), extract.flaws) == (text, {"guessed_encoding": named})


@pytest.mark.parametrize("text", WESTERN[:2] + WESTERN[3:], ids=range(len(WESTERN) - 1))
def test_text_that_may_be_misread_always_has_a_note(text):
    assert read(text.encode("cp1252")).flaws.keys() & {"guessed_encoding", "bad_bytes"}


def test_utf16_needs_no_byte_order_mark():
    extract = read("city,people\nBonn,330000\n".encode("utf-16-le"))
    assert (extract.content, extract.flaws) == (b"city,people\nBonn,330000\n", {})


def test_rich_text_loses_its_markup():
    assert read(rb"{\rtf1\ansi Caf\'e9 {\b open}\par}").content.decode() == "Café open\n"


def test_rich_text_goes_on_after_a_large_picture():
    extract = read(rb"{\rtf1 Before {\pict " + b"ab" * 900 + b"}after}", Limits(characters=100))
    assert (extract.content, extract.flaws) == (b"Before after", {"pictures": ""})


def test_every_flaw_has_a_sentence():
    assert all(note_on({flaw: "1"}).endswith(".") for flaw in get_args(Flaw))


@pytest.mark.parametrize("kind", ["AVIF", "TIFF", "BMP"])
def test_other_images_are_pictures_for_the_model(kind):
    extract = read(picture(kind))
    assert (extract.kind, extract.media_type) == ("image", f"image/{kind.lower()}")
    assert Image.open(BytesIO(extract.content)).size == (40, 20)


def test_a_tiff_of_several_pages_says_that_only_one_is_shown():
    assert read(picture("TIFF", save_all=True, append_images=[Image.new("L", (9, 9))])).flaws == {
        "first_image": "2"
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_other_scripts_are_read_whole(encoding):
    assert read("北京 😀 שלום".encode(encoding)).content.decode() == "北京 😀 שלום"


def test_a_stray_nul_does_not_make_a_text_binary():
    extract = read(b"name,city\nann\0,Bonn")
    assert (extract.content.decode(), extract.flaws) == ("name,city\nann\ufffd,Bonn", {"bad_bytes": ""})


@pytest.mark.parametrize(
    ("marked", "text", "flaws"),
    [
        (rb"{\strike 900}750", "900750", {"rtf_marks": ""}),
        (rb"10{\super 6}", "106", {"rtf_marks": ""}),
        (rb"Due{\footnote in May}", "Due", {"rtf_marks": ""}),
        (rb"\strike0\nosupersub 750", "750", {}),
    ],
)
@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
def test_rtf_says_when_its_marks_are_lost(start, marked, text, flaws):
    extract = read(start + rb"{\rtf1\ansi " + marked + b"}")
    assert (extract.content.decode(), extract.flaws) == (text, flaws)


def test_a_very_long_text_is_cut_and_says_so():
    extract = read(b"word " * MAX_CHARACTERS)
    assert (len(extract.content), extract.flaws) == (MAX_CHARACTERS, {"cut": "1,000,000"})


def test_a_docx_gives_tables_in_place_and_tracked_changes_accepted():
    document = docx.Document()
    paragraph = document.add_paragraph("Pay ")
    for tag, text in [("w:del", "never"), ("w:ins", "today")]:
        paragraph._p.append(change := OxmlElement(tag))
        change.append(paragraph.add_run(text)._r)
    document.add_table(1, 3).cell(0, 1).text = "5 €"
    document.add_paragraph("Signed")
    document.sections[0].footer.paragraphs[0].text = "Draft"
    assert read(saved(document.save)).content.decode() == "Pay today\n|  | 5 € |  |\nSigned\nDraft"


def test_a_photo_is_turned_upright_and_scaled_down():
    exif = Image.Exif()
    exif[0x0112] = 6
    seen = Image.open(BytesIO(read(picture("JPEG", (3136, 1000), exif=exif)).content))
    assert (seen.size, dict(seen.getexif())) == ((500, 1568), {})


@pytest.mark.parametrize(("mode", "color", "grey"), [("RGBA", (0, 0, 0, 0), 255), ("I;16", 32768, 128)])
def test_transparent_and_deep_images_keep_their_look(mode, color, grey):
    seen = Image.open(BytesIO(read(picture(mode=mode, color=color)).content))
    assert seen.getpixel((0, 0)) == (grey,) * 3


UNUSABLE = {
    "encrypted": pdf("Secret", password="word"),
    "binary": bytes(range(256)) * 9,
    "empty": b"",
}


@pytest.mark.parametrize("flaw", UNUSABLE)
def test_an_unusable_file_names_its_flaw(flaw):
    extract = read(UNUSABLE[flaw])
    assert (extract.kind, [*extract.flaws], extract.content) == ("unusable", [flaw], b"")


def extract_from(file, **limits):
    return extract_of(start_reading("ann", file.getvalue(), Limits(**limits)).result())


def test_a_broken_file_is_called_damaged():
    assert extract_from(BytesIO(picture()[:50])).flaws == {"damaged": ""}


def test_a_file_that_needs_too_much_memory_is_given_up():
    with ZipFile(BytesIO(saved(docx.Document().save))) as whole, ZipFile(bomb := BytesIO(), "w") as swollen:
        for name in whole.namelist():
            padding = b" " * 2**27 if name == "word/document.xml" else b""
            swollen.writestr(name, whole.read(name) + padding, ZIP_DEFLATED, 1)
    assert extract_from(bomb, memory_bytes=2**27).flaws == {"costly": ""}


def test_a_file_that_needs_too_much_time_is_given_up():
    assert extract_from(BytesIO(pdf("word", repeat=2_000_000)), seconds=1, ocr_seconds=0).flaws == {
        "costly": ""
    }


@pytest.mark.parametrize(("kind", "size"), [("JPEG", (16320, 12240)), ("PNG", (9000, 7000))])
def test_a_large_image_is_read_in_little_memory(kind, size):
    extract = extract_from(BytesIO(picture(kind, size, "L", 128)), memory_bytes=200 * 2**20)
    seen = Image.open(BytesIO(extract.content))
    assert (seen.width, seen.getextrema()) == (1568, ((128, 128),) * 3)


def test_an_image_with_too_many_pixels_is_refused_by_its_header():
    extract = read(picture("PNG", (12000, 9000), "1", 0)[:100])
    assert (extract.kind, extract.flaws) == ("unusable", {"too_many_pixels": ""})
