import pytest

from sessions_core.text import storable, storable_json


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("", ""),
        ("é 😀 <b>\r\n\x1b", "é 😀 <b>\r\n\x1b"),
        ("a\x00b", "a\ufffdb"),
        ("\ud83d\ude00", "😀"),
        ("a\ud83db", "a\ufffdb"),
        ("a\ud83d", "a\ufffd"),
        ("\ude00\ud83d", "\ufffd\ufffd"),
        ("\ud83d😀", "\ufffd😀"),
        ("\ufeff😀\x00", "\ufeff😀\ufffd"),
    ],
    ids=ascii,
)
def test_only_what_no_database_can_hold_is_replaced(text, stored):
    assert storable(text) == stored


def test_every_string_in_json_is_made_storable():
    assert storable_json({"a\x00": [["b\x00"], 1, None]}) == {"a\ufffd": [["b\ufffd"], 1, None]}
