"""Compulsory two-factor sign-in: a session without a second factor can only set one up."""

from collections.abc import Callable
from typing import Any

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from agentsite.accounts import revocation
from agentsite.accounts.models import User
from threads.api.authentication import CookieAuthentication

OPEN_PAGES = {
    "account_reauthenticate",
    "account_reset_password",
    "login",
    "logout",
    "mfa_activate_totp",
    "mfa_add_webauthn",
    "mfa_index",
    "password_reset_complete",
    "password_reset_confirm",
    "password_reset_done",
}


def second_factors() -> QuerySet[Any]:
    """Recovery codes are none, since signing in asks for them only beside one of these."""
    kinds = [Authenticator.Type.TOTP, Authenticator.Type.WEBAUTHN]
    factors: QuerySet[Any] = Authenticator.objects.filter(type__in=kinds)
    return factors


def objection(user: User) -> str | None:
    """Why this user's sessions may not be used yet."""
    if settings.AGENTSITE_REQUIRE_TWO_FACTOR and not second_factors().filter(user=user).exists():
        return _("This site requires two-factor sign-in. Set up an authenticator app or a passkey to go on.")
    return None


def end_waiting_sessions(
    request: HttpRequest, user: User, authenticator: Authenticator, **signal: Any
) -> None:
    """The first factor would otherwise let in every session that has shown only the password."""
    if settings.AGENTSITE_REQUIRE_TWO_FACTOR and list(second_factors().filter(user=user)) == [authenticator]:
        revocation.sign_out([user.pk], spare=request.session.session_key)


class SecondFactorMiddleware(MiddlewareMixin):
    """Guards the pages. REST and the socket ask `objection` themselves, as `THREADS_SESSION_CHECK`."""

    def process_view(self, request: Any, view: Callable[..., Any], *arguments: Any) -> HttpResponse | None:
        if not settings.AGENTSITE_REQUIRE_TWO_FACTOR or _is_rest(view) or not request.user.is_authenticated:
            return None
        request.missing_second_factor = objection(request.user)
        if request.missing_second_factor and request.resolver_match.view_name not in OPEN_PAGES:
            return redirect("mfa_index")
        return None


def _is_rest(view: Callable[..., Any]) -> bool:
    return CookieAuthentication in getattr(getattr(view, "cls", None), "authentication_classes", ())
