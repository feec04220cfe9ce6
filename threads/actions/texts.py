"""The check that every text from outside passes before it is stored."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from sessions_core.text import storable
from threads.refusals import Invalid

LABELS = {
    "text": gettext_lazy("The message text"),
    "title": gettext_lazy("The title"),
    "name": gettext_lazy("The name"),
    "instructions": gettext_lazy("The instructions"),
    "url": gettext_lazy("The URL"),
}
"""What people call the fields that they type in. Only programs send the others, and know them by name."""


def clean_text(value: object, field: str, limit: int, *, blank: bool = False, label: str = "") -> str:
    if not isinstance(value, str):
        raise Invalid(_("“%(field)s” must be a string.") % {"field": field}, field)
    text, label = storable(value), label or str(LABELS.get(field, f"“{field}”"))
    if not blank and not text.strip():
        raise Invalid(_("%(label)s must not be blank.") % {"label": label}, field)
    if len(text) > limit:
        detail = _("%(label)s can hold at most %(limit)s characters, not %(size)s.")
        raise Invalid(detail % {"label": label, "size": f"{len(text):,}", "limit": f"{limit:,}"}, field)
    return text
