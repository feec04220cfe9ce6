import pytest

from sessions_core.text import storable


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
