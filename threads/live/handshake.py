"""Finds the app's socket among the project's routes, and signs its handshake in."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import get_script_prefix
from django.db import transaction
from django.http import HttpRequest, HttpResponse, parse_cookie
from django.urls import Resolver404, resolve
from django.utils import translation
from django.utils.translation import gettext as _

from threads import credentials
from threads.credentials import SignedIn


@transaction.non_atomic_requests
def socket_route(request: HttpRequest) -> HttpResponse:
    """Marks the socket's place in the URLconf. A handshake comes here only if something dropped it."""
    reason = _("This is a WebSocket. It needs an ASGI server, and a proxy that passes upgrades on.")
    return HttpResponse(reason, "text/plain; charset=utf-8", status=426)


def is_ours(scope: Mapping[str, Any]) -> bool:
    path = scope["path"].removeprefix(get_script_prefix(scope).rstrip("/"))
    # Below `i18n_patterns`, a path resolves only in its own language.
    with translation.override(translation.get_language_from_path(path) or settings.LANGUAGE_CODE):
        try:
            return resolve(path).func is socket_route
        except Resolver404:
            return False


def sign_in(headers: Mapping[str, str]) -> SignedIn | None:
    if (secret := credentials.bearer_secret(headers.get("authorization", ""))) is not None:
        return credentials.by_token(secret)
    if not _comes_from_our_page(headers):
        return None
    return credentials.by_session(parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME))


def _comes_from_our_page(headers: Mapping[str, str]) -> bool:
    """Browsers send the cookie from other origins too, even from another port, so all of it must match."""
    origin = headers.get("origin")
    if origin in settings.CSRF_TRUSTED_ORIGINS:
        return True
    request = HttpRequest()
    request.META["HTTP_HOST"] = headers.get("host", "")
    if forwarded := headers.get("x-forwarded-host"):
        request.META["HTTP_X_FORWARDED_HOST"] = forwarded
    try:
        host = request.get_host()
    except DisallowedHost:
        return False
    # A proxy may have ended TLS without saying so.
    return origin == f"https://{host}" or (origin == f"http://{host}" and not settings.SESSION_COOKIE_SECURE)
