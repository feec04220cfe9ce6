"""The form fields that set up a program: its command, and secrets that go in and never come out again."""

import re
import shlex
from dataclasses import dataclass
from urllib.parse import urlsplit

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

ENTER_AGAIN = _("Secrets are never sent back to the page, so enter them again.")
STORED = _("Stored. Leave empty to keep it.")


class WriteOnly(forms.Textarea):
    def __init__(self, rows: int) -> None:
        super().__init__({"rows": rows, "cols": 80, "autocomplete": "off", "spellcheck": "false"})

    def format_value(self, value: object) -> None:
        return None


@dataclass(frozen=True)
class EachLine:
    shape: str
    complaint: StrOrPromise

    def __call__(self, text: str) -> None:
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip() and not re.fullmatch(self.shape, line.strip(), re.ASCII):
                raise forms.ValidationError(self.complaint % number)


def environment_field() -> forms.CharField:
    return forms.CharField(
        label=_("Environment"),
        required=False,
        widget=WriteOnly(3),
        help_text=_("NAME=value, one a line."),
        validators=[EachLine(r"[A-Za-z_]\w*\s*=.*", _("Line %d should look like NAME=value."))],
    )


def checked_command(command: str) -> str:
    try:
        if command and not shlex.split(command)[0]:
            raise forms.ValidationError(_("Begin with the program to run."))
    except ValueError:
        raise forms.ValidationError(_("A quote is not closed, or a backslash comes last.")) from None
    return command


def is_web_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        plain = text.isprintable() and " " not in text
        return plain and url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False
