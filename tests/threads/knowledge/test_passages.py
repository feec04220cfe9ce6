from hypothesis import given, settings
from hypothesis import strategies as st

from threads.attachments.extraction.extract import PDF
from threads.knowledge.passages import PASSAGE_BYTES, joined, split


@given(
    st.lists(
        st.sampled_from(["word ", "End. ", "\n", "\n\n", "漢字。" * 40, "| a | b |\n", "x" * 700]),
        max_size=60,
    )
)
@settings(deadline=None)
def test_the_passages_are_the_whole_text(pieces):
    passages = list(split(text := "".join(pieces), "text/plain", "a.txt"))
    assert "".join(passage.text for passage in passages) == text
    assert all(0 < len(passage.text) <= PASSAGE_BYTES for passage in passages)


def test_no_passage_crosses_a_page_or_breaks_a_sentence():
    text = f"[Page 2]\n{'It is a sentence. ' * 100}\n\n[Page 5]\nThe end."
    passages = list(split(text, PDF, "a.pdf"))
    assert [(passage.page, passage.shown[-9:]) for passage in passages] == [
        (2, "sentence."),
        (2, "sentence."),
        (5, "The end."),
    ]
    assert "".join(joined(passages, PDF)) == text


def test_a_later_passage_of_a_table_has_its_headings():
    sheet = "[Sheet: Stock]\n| Part | Count |\n" + "| Hinge | 3 |\n" * 200
    assert all(
        each.shown.startswith("[Sheet: Stock]\n| Part | Count |\n| Hinge")
        for each in split(sheet, "x", "a.xlsx")
    )
    table = "part;count\n" + "hinge;3\n" * 400
    assert all(each.shown.startswith("part;count\nhinge;3") for each in split(table, "text/plain", "A.CSV"))


def test_a_title_above_a_table_is_not_taken_for_its_header():
    sheet = "| Stock report |\n| Part | Count |\n" + "| Hinge | 3 |\n" * 200
    assert list(split(sheet, "x", "a.xlsx"))[-1].heading == "| Part | Count |\n"
    table = "sep=,\n# Exported today\n\nStock report,,\npart,count,shelf\n" + 'hinge,"1,200",A\n' * 400
    assert list(split(table, "text/plain", "a.csv"))[-1].heading == "part,count,shelf\n"
