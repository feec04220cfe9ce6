"""The check that every text from outside passes before it is stored."""

from django.utils.translation import gettext as _

from sessions_core.text import storable
from threads.refusals import Invalid


def clean_text(value: object, field: str, limit: int, *, blank: bool = False) -> str:
    if not isinstance(value, str):
        raise Invalid(_("“%(field)s” must be a string.") % {"field": field}, field)
    text = storable(value)
    if not blank and not text.strip():
        raise Invalid(_("“%(field)s” must not be blank.") % {"field": field}, field)
    if len(text) > limit:
        detail = _("“%(field)s” holds %(size)s characters; the limit is %(limit)s.")
        raise Invalid(detail % {"field": field, "size": f"{len(text):,}", "limit": f"{limit:,}"}, field)
    return text
