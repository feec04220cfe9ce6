"""Where django-allauth's behaviour is fitted to this site."""

from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.internal.ratelimit import RateLimitUsage, consume, get_ip
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from agentsite.accounts import first_run, known_browsers
from threads.models.secrets import KeyChanged, Secret

BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("settings")

    def is_reauthentication_required(self, **context: Any) -> bool:
        """Somebody who has only single sign-on has nothing to be asked for, and would be shut out."""
        required = super().is_reauthentication_required(**context)
        return bool(required and self.get_reauthentication_methods(self.request.user))

    def get_reauthentication_methods(self, user: Any) -> list[dict[str, Any]]:
        passkey = {"description": _("Use a passkey")}
        return [
            method | passkey if method["id"] == "mfa_reauthenticate:webauthn" else method
            for method in super().get_reauthentication_methods(user)
        ]

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        # The chat page shows no messages, so this one would turn up later, out of place.
        if message_template != "account/messages/logged_in.txt":
            super().add_message(request, level, message_template, *args, **kwargs)

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """Counts the attempt, in allowances that keep a stranger's failures from shutting its user out."""
        username = credentials.get("username", "")
        if known_browsers.is_known(request, username):
            allowances = {"login_failed": f"known:{username}"}
        else:
            allowances = {
                "login_failed_at_address": "",
                "login_failed": f"unknown:{get_ip(request)}:{username.casefold()}",
                "login_failed_anywhere": username.casefold(),
            }
        # django-allauth takes these back if the password is right.
        self._login_failed_rl_usage = counted = RateLimitUsage([])
        for action, key in allowances.items():
            if not (allowed := consume(request, app="allauth.account", action=action, key=key)):
                counted.rollback()
                raise self.validation_error("too_many_login_attempts")
            counted.usage += allowed.usage


class SingleSignOnAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        # Any user ends the first run, which would leave the site without an admin.
        return settings.AGENTSITE_OIDC_SIGN_UP and not first_run.is_pending()


class TwoFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def get_public_key_credential_rp_entity(self) -> dict[str, str]:
        """A passkey belongs to the host that people type, which a proxy may not pass on."""
        address = settings.AGENTSITE_URL or self.request.build_absolute_uri("/")
        return {"id": urlsplit(address).hostname or "", "name": settings.MFA_TOTP_ISSUER}

    def generate_authenticator_name(self, user: Any, type: str) -> str:
        number = user.authenticator_set.filter(type=type).count() + 1
        return _("Passkey %(number)d") % {"number": number}

    def encrypt(self, text: str) -> str:
        return Secret.of(text).token

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return Secret(encrypted_text).reveal()
        except KeyChanged:
            # A secret that nobody knows: no code fits, and the password alone still isn't enough.
            return get_random_string(32, BASE32)
