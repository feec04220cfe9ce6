"""django-allauth's passkey forms, in the site's words. Loaded on first use, as its pages are."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from allauth.mfa.models import Authenticator
from allauth.mfa.webauthn import forms as allauth
from django import forms
from django.utils.translation import gettext_lazy as _

NAME_LENGTH = 100


@contextmanager
def _reworded() -> Iterator[None]:
    """django-allauth calls every refused passkey an incorrect code, and lets fido2's KeyError escape."""
    try:
        yield
    except (forms.ValidationError, KeyError) as error:
        if isinstance(error, forms.ValidationError) and error.code != "incorrect_code":
            raise
        raise forms.ValidationError(
            _("That passkey was not accepted. It may have been removed, or the page was out of date.")
        ) from None


class AddForm(allauth.AddWebAuthnForm):  # type: ignore[misc]
    name = forms.CharField(label=_("Name"), max_length=NAME_LENGTH, required=False)
    passwordless = forms.BooleanField(
        label=_("Sign in with it alone"),
        help_text=_("Your device then asks for its PIN, your fingerprint or your face."),
        initial=True,
        required=False,
    )

    def clean(self) -> Any:
        with _reworded():
            return super().clean()


class RenameForm(allauth.EditWebAuthnForm):  # type: ignore[misc]
    name = forms.CharField(label=_("Name"), max_length=NAME_LENGTH)


class SecondFactorForm(allauth.AuthenticateWebAuthnForm):  # type: ignore[misc]
    def clean_credential(self) -> Authenticator:
        with _reworded():
            return super().clean_credential()


class SignInForm(SecondFactorForm, allauth.LoginWebAuthnForm):  # type: ignore[misc]
    pass


class ConfirmForm(SecondFactorForm, allauth.ReauthenticateWebAuthnForm):  # type: ignore[misc]
    pass
