import pytest

from threads.knowledge.indexing.vectors import packed
from threads.knowledge.search.ranking import Segment, Stored, best
from threads.knowledge.terms import postings_of, terms_in


def ranked(query, passages, vector=None):
    """`passages` maps texts to their vectors. Each gets a segment of its own."""
    texts = list(passages)
    segments = [
        Segment([Stored(n, 1, postings_of([text]), packed([passages[text]]))]) for n, text in enumerate(texts)
    ]
    return [texts[block] for block, _number in best(segments, list(terms_in(query)), vector, 10)]


def test_a_rare_word_outweighs_a_common_one():
    found = ranked("the boiler", dict.fromkeys(["the door of the shed", "the roof", "a boiler", "nothing"]))
    assert (found[0], len(found)) == ("a boiler", 3)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("cafe", "Café"),
        ("invoices", "invoice"),
        ("钥匙", "备用钥匙在门后"),
        ("1250", "1,250 €"),
        ('c++ NEAR( "', "in C++"),
    ],
)
def test_a_word_is_found_however_it_is_written(query, text):
    assert ranked(query, dict.fromkeys([text, "other"])) == [text]


def test_meaning_finds_other_words_and_nothing_unrelated():
    assert ranked("holiday", {"vacation days": [1, 0.1], "parcels": [0.1, 1]}, [1, 0]) == ["vacation days"]


def test_vectors_of_other_passages_never_displace_the_best_match_of_a_language_without_any():
    passages = {
        "Der Urlaub beginnt im Juli": None,
        "Der Zug": None,
        "A holiday": [1, 0],
        "A parcel": [0.9, 0.4],
    }
    found = ranked("Wann beginnt der Urlaub", passages, [1, 0])
    assert found[0] == "Der Urlaub beginnt im Juli"
    assert [text for text in found if passages[text] is None] == ranked("Wann beginnt der Urlaub", passages)
