from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.utils.translation import gettext_lazy as _

from threads.actions.providers import is_model_name
from threads.admin.program_fields import is_web_address
from threads.models import Provider, ProviderModel
from threads.models.secrets import Secret


def validate_model_name(name: str) -> None:
    if not is_model_name(name):
        raise forms.ValidationError(_("It has a character that no model's name has."))


class ProviderForm(forms.ModelForm[Provider]):
    new_key = forms.CharField(
        label=_("Key"),
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password", "class": "vTextField"}),
        help_text=_("Stored encrypted, and never shown again."),
    )
    forget_key = forms.BooleanField(label=_("Forget the stored key"), required=False)
    loses_typed_key = True
    """An error draws the page again, with that field empty."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.key:
            self.fields["new_key"].widget.attrs["placeholder"] = _("Stored. Leave empty to keep it.")

    def clean_base_url(self) -> str:
        text: str = self.cleaned_data["base_url"]
        if text and not is_web_address(text):
            raise forms.ValidationError(_("It should look like http://localhost:11434/v1."))
        url = urlsplit(text)
        if "@" in url.netloc or url.query or url.fragment:
            raise forms.ValidationError(_("Leave out any password or query: this field is not secret."))
        return text

    def clean_new_key(self) -> str:
        key: str = self.cleaned_data["new_key"]
        if not (key.isascii() and key.isprintable()):
            raise forms.ValidationError(_("It has a character that no key has."))
        return key

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        is_replaced = bool(data.get("new_key") or data.get("forget_key"))
        key = Secret.of(data.get("new_key", "")) if is_replaced else self.instance.key
        if self.errors:
            if data.get("new_key") and self.loses_typed_key:
                self.add_error("new_key", _("A key is never sent back to the page, so enter it again."))
        elif key and not is_replaced and {"kind", "base_url"} & set(self.changed_data):
            # Or anyone who may edit this form could have the key sent to a server of their own.
            self.add_error(
                "new_key", _("A stored key goes to no other server. Enter it again, or forget it.")
            )
        elif not key and not data["base_url"]:
            self.add_error("new_key", _("Give a key, or the base URL of a server that needs none."))
        else:
            self.instance.key = key


class ConnectionForm(ProviderForm):
    """What is typed on a provider's page, under the same rules as for saving it. It is never saved."""

    model = forms.CharField(label=_("Model to try"), required=False, validators=[validate_model_name])
    loses_typed_key = False

    class Meta:
        model = Provider
        fields = ["kind", "base_url"]

    @property
    def is_as_saved(self) -> bool:
        return bool(self.instance.pk) and not set(self.changed_data) - {"model"}


class ProviderModelForm(forms.ModelForm[ProviderModel]):
    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        validate_model_name(name)
        return name
