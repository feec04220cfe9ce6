"""The files are written as XML, so that each holds only what its test is about."""

# ruff: noqa: E501
from datetime import datetime
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.comments import Comment

from tests.support.files import saved, zipped
from threads.attachments.extraction.office.cells import shown
from threads.attachments.extraction.readers import read

SPACES = " ".join(
    f'xmlns:{prefix}="urn:{prefix}"'
    for prefix in ["w", "m", "r", "a", "p", "c", "text", "table", "office", "style", "draw"]
)


def xml(root, inner):
    return f"<{root} {SPACES}>{inner}</{root}>"


def relations(*pairs):
    external = {"hyperlink": ' TargetMode="External"'}
    return xml(
        "Relationships",
        "".join(
            f'<Relationship Id="{kind}" Type="x/{kind}" Target="{to}"{external.get(kind, "")}/>'
            for kind, to in pairs
        ),
    )


def word(body, **parts):
    related = [*((kind, f"{kind}.xml") for kind in parts), ("hyperlink", "https://example.org/a")]
    files = {
        "_rels/.rels": relations(("officeDocument", "word/document.xml")),
        "word/document.xml": xml("w:document", f"<w:body>{body}</w:body>"),
        "word/_rels/document.xml.rels": relations(*related),
    }
    return read(
        zipped(files | {f"word/{kind}.xml": xml(f"w:{kind}", inner) for kind, inner in parts.items()})
    )


def run(text, style=""):
    return f"<w:r><w:rPr>{style}</w:rPr><w:t>{text}</w:t></w:r>"


def cell(text, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr><w:p>{run(text)}</w:p></w:tc>"


def maths(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


RAISED = '<w:vertAlign w:val="superscript"/>'
PARAGRAPHS = {
    "~~1200~~1100": run("12", "<w:strike/>")
    + run("00", "<w:dstrike/>")
    + run("1100", '<w:strike w:val="0"/>'),
    "5×10⁻³, 2nd, x^(ab)": run("5×10")
    + run("-3", RAISED)
    + run(", 2")
    + run("nd", RAISED)
    + run(", x")
    + run("ab", RAISED),
    "CO₂": run("CO") + run("2", '<w:vertAlign w:val="subscript"/>'),
    "≥ 4 Ω ☑": '<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>'
    + run(" 4 W ", '<w:rFonts w:ascii="Symbol"/>')
    + '<w:r><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>',
    "((a+b)/2)+√(x)": f"<m:oMath><m:f><m:num>{maths('a+b')}</m:num><m:den>{maths(2)}</m:den></m:f>{maths('+')}<m:rad><m:deg/><m:e>{maths('x')}</m:e></m:rad></m:oMath>",
    "terms <https://example.org/a>": f'<w:hyperlink r:id="hyperlink">{run("terms")}</w:hyperlink>',
    "<https://example.org/b> more": f'<w:r><w:instrText> HYPERLINK "https://example.org/b" </w:instrText></w:r>{run("more")}',
    "☑Tea": '<w:r><w:fldChar><w:ffData><w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>'
    '<w:r><w:fldChar><w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="Milk"/><w:listEntry w:val="Tea"/></w:ddList></w:ffData></w:fldChar></w:r>',
}


@pytest.mark.parametrize("meaning", PARAGRAPHS)
def test_a_word_paragraph_keeps_its_meaning(meaning):
    extract = word(f"<w:p>{PARAGRAPHS[meaning]}</w:p>")
    assert (extract.content.decode(), extract.flaws) == (meaning, {})


def test_an_unknown_sign_and_a_picture_are_noted():
    extract = word(
        '<w:p><w:r><w:sym w:font="Webdings" w:char="F061"/><a:pic><a:cNvPr descr="A map"/></a:pic></w:r></w:p>'
    )
    assert (extract.content.decode(), extract.flaws) == (
        "\ufffd[Picture: A map]",
        {"unknown_symbols": "Webdings", "pictures": ""},
    )


def test_notes_and_comments_stand_at_their_places():
    marks = f'<w:r><w:rPr>{RAISED}</w:rPr><w:footnoteReference w:id="4"/></w:r>{run(" Signed")}<w:r><w:commentReference w:id="4"/></w:r>'
    extract = word(
        f"<w:p>{run('Paid')}{marks}</w:p>",
        footnotes=f'<w:footnote w:id="4"><w:p>{run("In cash.")}</w:p></w:footnote>',
        comments=f'<w:comment w:id="4" w:author="Legal"><w:p>{run("By whom?")}</w:p></w:comment>',
    )
    assert extract.content.decode() == "Paid [Footnote: In cash.] Signed [Comment by Legal: By whom?]"


def test_merged_cells_leave_each_value_under_its_heading():
    rows = [
        cell("North", '<w:vMerge w:val="restart"/>') + cell("shut", '<w:gridSpan w:val="2"/>') + cell("7"),
        cell("", "<w:vMerge/>") + cell("1") + cell("2") + cell("3"),
    ]
    extract = word(f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>")
    assert extract.content.decode() == "| North | shut |  | 7 |\n| North | 1 | 2 | 3 |"


def test_clauses_get_their_numbers():
    levels = (("decimal", "%1."), ("lowerLetter", "%1(%2)"))
    defined = "".join(
        f'<w:lvl w:ilvl="{n}"><w:numFmt w:val="{kind}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for n, (kind, text) in enumerate(levels)
    )
    numbering = f'<w:abstractNum w:abstractNumId="0">{defined}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    body = "".join(
        f'<w:p><w:pPr><w:numPr><w:ilvl w:val="{n}"/><w:numId w:val="1"/></w:numPr></w:pPr>{run("x")}</w:p>'
        for n in (0, 1, 1, 0, 1)
    )
    body = '<w:p><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr><w:rPr><w:del/></w:rPr></w:pPr></w:p>' + body
    assert word(body, numbering=numbering).content.decode().split(" x\n") == [
        "1.",
        "1(a)",
        "1(b)",
        "2.",
        "2(a) x",
    ]


def test_slides_come_in_their_order_with_notes_and_charts():
    def shape(text, style=""):
        return f"<p:sp><a:p><a:r><a:rPr {style}/><a:t>{text}</a:t></a:r></a:p></p:sp>"

    series = '<c:ser><c:tx><c:v>Sales</c:v></c:tx><c:cat><c:pt idx="0"><c:v>May</c:v></c:pt></c:cat><c:val><c:pt idx="0"><c:v>12</c:v></c:pt></c:val></c:ser>'
    files = {
        "_rels/.rels": relations(("officeDocument", "ppt/presentation.xml")),
        "ppt/presentation.xml": xml(
            "p:presentation", '<p:sldIdLst><p:sldId id="9" r:id="b"/><p:sldId id="8" r:id="a"/></p:sldIdLst>'
        ),
        "ppt/_rels/presentation.xml.rels": relations(("a", "a.xml"), ("b", "b.xml")),
        "ppt/a.xml": xml("p:sld", shape("Old", 'strike="sngStrike"') + '<c:chart r:id="chart"/>'),
        "ppt/_rels/a.xml.rels": relations(("notesSlide", "notes.xml"), ("chart", "chart.xml")),
        "ppt/b.xml": xml("p:sld", shape("Welcome")),
        "ppt/notes.xml": xml("p:notes", shape("Smile")),
        "ppt/chart.xml": xml("c:chartSpace", series),
    }
    expected = (
        "[Slide 1]\nWelcome\n\n[Slide 2]\n~~Old~~\n[Chart: ]\n| Sales | May: 12 |\n[Speaker's notes: Smile]"
    )
    assert read(zipped(files)).content.decode() == expected


def test_every_sheet_is_named_and_a_formula_without_a_result_is_noted():
    book = openpyxl.Workbook()
    book.active.title = "Costs"
    book.active.append([datetime(2026, 3, 4), None, 0.125])  # noqa: DTZ001
    book.active["C1"].number_format, book.active["A1"].comment = "0.0%", Comment("Late", "Audit")
    (hidden := book.create_sheet("Sums")).append(["=1+1"])
    hidden.sheet_state = "hidden"
    extract = read(saved(book.save))
    expected = (
        "[Sheet: Costs]\n| 2026-03-04 |  | 12.5% |\n[Comment on A1: Late]\n\n[Sheet: Sums, hidden]\n| =1+1 |"
    )
    assert (extract.content.decode(), extract.flaws) == (expected, {"uncalculated": ""})


@pytest.mark.parametrize(
    ("value", "pattern", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (1234.5, '#,##0.00 "€"', "1,234.50 €"),
        (2.675, "0.00", "2.68"),
        (1067, "00000", "01067"),
        (-50, "[$£-809]#,##0;[Red]([$£-809]#,##0)", "(£50)"),
        (-50, "0;[Red]0", "-50"),
        (1.5, "0.0#", "1.5"),
        (-5, '0.0" (kg)"', "-5.0 (kg)"),
        (-5, '0" (kg)";[Red]0" (kg)"', "-5 (kg)"),
        (21341234, "00000-0000", "02134-1234"),
        (12345.678, "0.00E+00", "12345.678"),
        (2_500_000, '0.0,,"M"', "2500000"),
    ],
)
def test_a_number_is_given_as_it_is_shown_or_else_in_full(value, pattern, text):
    assert shown(value, pattern) == text


def test_a_workbook_whose_styles_are_odd_gives_its_values_with_a_note():
    book = openpyxl.Workbook()
    book.active.append(["Nails", 3])
    with ZipFile(BytesIO(saved(book.save))) as whole:
        files = {name: whole.read(name) for name in whole.namelist()}
    files["xl/styles.xml"] = files["xl/styles.xml"].replace(b"</fills>", b"<fill/></fills>")
    extract = read(zipped(files))
    assert (extract.content, extract.flaws) == (b"[Sheet: Sheet]\n| Nails | 3 |", {"plain_numbers": ""})


def test_an_embedded_document_is_noted():
    assert word('<w:altChunk r:id="x"/>').flaws == {"embedded": ""}


def open_document(kind, body):
    struck = '<style:style style:name="S"><style:text-properties style:text-line-through-style="solid"/></style:style>'
    content = xml(
        "office:document-content", f"{struck}<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    )
    return read(
        zipped({"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content})
    ).content.decode()


def test_open_document_gives_texts_sheets_and_slides():
    note = "<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Net.</text:p></text:note-body></text:note>"
    assert (
        open_document("text", f'<text:p><text:span text:style-name="S">9</text:span>8{note} each</text:p>')
        == "~~9~~8 [Footnote: Net.] each"
    )
    assert open_document("text", "<text:p>Due <text:date>1 May</text:date>.</text:p>") == "Due 1 May."
    empty = '<table:table-cell table:number-columns-repeated="{}"/>'.format
    rows = f"<table:table-row>{empty(2)}<table:table-cell><text:p>5 %</text:p></table:table-cell>{empty(16000)}</table:table-row>"
    rows += f'<table:table-row table:number-rows-repeated="1000000">{empty(9)}</table:table-row>'
    assert (
        open_document("spreadsheet", f'<table:table table:name="Tax">{rows}</table:table>')
        == "[Sheet: Tax]\n|  |  | 5 % |"
    )
    assert (
        open_document("presentation", "<draw:page><draw:frame><text:p>Hi</text:p></draw:frame></draw:page>")
        == "[Slide 1]\nHi"
    )
