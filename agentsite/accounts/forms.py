from datetime import timedelta
from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm, UsernameField
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from agentsite.accounts.models import Token, User


class FirstAdminForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": UsernameField}

    def save(self, commit: bool = True) -> User:
        self.instance.is_staff = self.instance.is_superuser = True
        return super().save(commit)


class JoinForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username", "email"]
        field_classes = {"username": UsernameField}
        labels = {"email": _("Email address (optional, for resetting your password)")}


class TokenForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=Token.NAME_LENGTH)
    days = forms.TypedChoiceField(
        label=_("Expires"),
        choices=[(7, _("In 7 days")), (30, _("In 30 days")), (365, _("In a year")), (0, _("Never"))],
        coerce=int,
        initial=30,
    )
    scope = forms.ChoiceField(
        label=_("Scope"), choices=[("write", _("Read and write")), ("read", _("Read only"))]
    )

    def issue(self, user: User) -> str:
        days = self.cleaned_data["days"]
        return Token.issue(
            user,
            name=self.cleaned_data["name"],
            expires_at=timezone.now() + timedelta(days=days) if days else None,
            read_only=self.cleaned_data["scope"] == "read",
        )


class DeleteAccountForm(forms.Form):
    confirmation = forms.CharField(
        label=_("Type your username to confirm"), widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self._username = user.username

    def clean_confirmation(self) -> str:
        if User.normalize_username(self.cleaned_data["confirmation"]) != self._username:
            raise forms.ValidationError(_("That is not your username."))
        return self._username
