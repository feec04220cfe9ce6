"""The form of an MCP server. Secrets go in, and never come out again."""

from typing import Any
from urllib.parse import urlsplit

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

SECRETS = {
    "env": _("environment"),
    "url": _("URL"),
    "headers": _("headers"),
    "client_secret": _("client secret"),
}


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
    new_client_secret = forms.CharField(label=_("Client secret"), required=False, widget=WriteOnly(1))
    forget = forms.MultipleChoiceField(
        label=_("Forget the stored"),
        required=False,
        choices=list(SECRETS.items()),
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = McpServer
        fields = ["name", "command", "seconds", "signs_in", "issuer", "client_id", "scopes"]
        widgets = {"command": forms.Textarea({"rows": 2, "cols": 80})}
        help_texts = {
            "name": _("Models see its tools as NAME__TOOL."),
            "command": _("Run without a shell, as the site's own user. Put keys in the environment."),
            "signs_in": _(
                "With OAuth, so that the server sees who asks. Changing this, the URL, the issuer or the "
                "client ID ends everybody’s sign-ins."
            ),
            "issuer": _("The authorization server at which you registered. Only it gets the client secret."),
            "client_id": _("Without one, a sign-in tells you the issuer and the redirect URI to register."),
            "scopes": _("Separated by spaces. Leave it empty to ask for those that the server suggests."),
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

    def clean_issuer(self) -> str:
        text: str = self.cleaned_data["issuer"]
        if text and not is_web_address(text):
            raise forms.ValidationError(_("It should look like https://login.example.com."))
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
            else:
                self._check_sign_in(secrets)
        if not self.errors:
            for name, secret in secrets.items():
                setattr(self.instance, name, secret)
        elif any(self.data.get(f"new_{name}") for name in SECRETS):
            self.add_error(None, ENTER_AGAIN)

    def _check_sign_in(self, secrets: dict[str, Secret]) -> None:
        data = self.cleaned_data
        if bool(data["issuer"]) != bool(data["client_id"]) or (
            secrets["client_secret"] and not data["issuer"]
        ):
            self.add_error(None, _("An issuer and a client ID go together, and a client secret needs both."))
        elif secrets["client_secret"] and "issuer" in self.changed_data and not data["new_client_secret"]:
            self.add_error(None, _("The stored client secret is another issuer’s. Replace it or forget it."))
        elif not data["signs_in"]:
            if data["client_id"] or data["scopes"]:
                self.add_error("signs_in", _("A client ID and scopes are only for people who sign in."))
        elif data["command"]:
            self.add_error("signs_in", _("People can sign in only to a server with a URL."))
        else:
            spec = McpServer(url=secrets["url"], headers=secrets["headers"]).spec()
            if urlsplit(spec.url).username or any(
                name.lower() == "authorization" for name, _v in spec.headers
            ):
                detail = _("Each person’s token takes the place of a password or an Authorization header.")
                self.add_error("signs_in", detail)
