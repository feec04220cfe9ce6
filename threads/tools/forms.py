"""The form of an MCP server. Secrets go in, and never come out again."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from threads.admin.program_fields import (
    ENTER_AGAIN,
    STORED,
    EachLine,
    WriteOnly,
    checked_command,
    environment_field,
    is_web_address,
)
from threads.models.secrets import Secret
from threads.tools.models import McpServer

SECRETS = {"env": _("environment"), "url": _("URL"), "headers": _("headers")}


class McpServerForm(forms.ModelForm[McpServer]):
    new_env = environment_field()
    new_url = forms.CharField(label=_("URL"), required=False, widget=WriteOnly(1))
    new_headers = forms.CharField(
        label=_("Headers"),
        required=False,
        widget=WriteOnly(3),
        help_text=_("Name: value, one a line."),
        validators=[EachLine(r"[\w-]+:[ -~]+", _("Line %d should look like Name: value."))],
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
                self.fields[f"new_{name}"].widget.attrs["placeholder"] = STORED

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
        return checked_command(self.cleaned_data["command"])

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
            self.add_error(None, ENTER_AGAIN)
