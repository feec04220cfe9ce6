import pytest

from threads.actions.texts import clean_text
from threads.refusals import Invalid


@pytest.mark.parametrize(
    ("field", "value", "detail"),
    [
        ("title", " ", "The title must not be blank."),
        ("instructions", "four", "The instructions can hold at most 3 characters, not 4."),
        ("client_id", "four", "“client_id” can hold at most 3 characters, not 4."),
    ],
)
def test_a_refusal_names_a_field_as_its_sender_knows_it(field, value, detail):
    with pytest.raises(Invalid) as refused:
        clean_text(value, field, 3)
    assert (refused.value.field, refused.value.detail) == (field, detail)
