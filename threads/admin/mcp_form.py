"""The form of an MCP server. Secrets go in, and never come out again."""

import re
import shlex
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.utils.translation import gettext_lazy as _

from threads.models import McpServer
from threads.models.secrets import Secret

SECRETS = {"env": _("environment"), "url": _("URL"), "headers": _("headers")}


class WriteOnly(forms.Textarea):
    def __init__(self, rows: int) -> None:
        super().__init__({"rows": rows, "cols": 80, "autocomplete": "off", "spellcheck": "false"})

    def format_value(self, value: object) -> None:
        return None


class McpServerForm(forms.ModelForm[McpServer]):
    new_env = forms.CharField(
        label=_("Environment"), required=False, widget=WriteOnly(3), help_text=_("NAME=value, one a line.")
    )
    new_url = forms.CharField(label=_("URL"), required=False, widget=WriteOnly(1))
    new_headers = forms.CharField(
        label=_("Headers"), required=False, widget=WriteOnly(3), help_text=_("Name: value, one a line.")
    )
    forget = forms.MultipleChoiceField(
        label=_("Forget the stored"),
        required=False,
        choices=list(SECRETS.items()),
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = McpServer
        fields = ["name", "command", "seconds"]
        widgets = {"command": forms.Textarea({"rows": 2, "cols": 80})}
        help_texts = {
            "name": _("Models see its tools as NAME__TOOL."),
            "command": _("Run without a shell, as the site's own user. Put keys in the environment."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in SECRETS:
            if getattr(self.instance, name):
                self.fields[f"new_{name}"].widget.attrs["placeholder"] = _("Stored. Leave empty to keep it.")

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if not name[0].isalpha() or "__" in name or name.endswith("_"):
            raise forms.ValidationError(_("Begin with a letter, and use an underscore only between words."))
        return name

    def clean_seconds(self) -> int:
        seconds: int = self.cleaned_data["seconds"]
        if not seconds:
            raise forms.ValidationError(_("A call needs at least a second."))
        return seconds

    def clean_command(self) -> str:
        command: str = self.cleaned_data["command"]
        try:
            if command and not shlex.split(command)[0]:
                raise forms.ValidationError(_("Begin with the program to run."))
        except ValueError:
            raise forms.ValidationError(_("A quote is not closed, or a backslash comes last.")) from None
        return command

    def clean_new_env(self) -> str:
        return self._lines("new_env", r"[A-Za-z_]\w*\s*=.*", _("Line %d should look like NAME=value."))

    def clean_new_headers(self) -> str:
        return self._lines("new_headers", r"[\w-]+:[ -~]+", _("Line %d should look like Name: value."))

    def clean_new_url(self) -> str:
        text: str = self.cleaned_data["new_url"]
        if text and not is_web_address(text):
            raise forms.ValidationError(_("It should look like https://example.com/mcp."))
        return text

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        secrets = {name: getattr(self.instance, name) for name in SECRETS}
        secrets |= {name: Secret() for name in data.get("forget", [])}
        secrets |= {name: Secret.of(text) for name in SECRETS if (text := data.get(f"new_{name}"))}
        if not self.errors:
            if bool(data["command"]) == bool(secrets["url"]):
                self.add_error(
                    None, _("Give either a command or a URL. A stored URL can be forgotten below.")
                )
            elif secrets["headers" if data["command"] else "env"]:
                self.add_error(None, _("An environment goes with a command, and headers go with a URL."))
        if not self.errors:
            for name, secret in secrets.items():
                setattr(self.instance, name, secret)
        elif any(self.data.get(f"new_{name}") for name in SECRETS):
            self.add_error(None, _("Secrets are never sent back to the page, so enter them again."))

    def _lines(self, field: str, shape: str, complaint: Any) -> str:
        text: str = self.cleaned_data[field]
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip() and not re.fullmatch(shape, line.strip(), re.ASCII):
                raise forms.ValidationError(complaint % number)
        return text


def is_web_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        plain = text.isprintable() and " " not in text
        return plain and url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False
