"""What the app's own pages share, whatever middleware and routes the project has."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import resolve_url
from django.urls import NoReverseMatch

from threads.conf import conf
from threads.users import is_staff


def content_policy() -> str:
    """Only the project's own files run or style a page."""
    static = urlsplit(settings.STATIC_URL or "")
    origin = f"{static.scheme}://{static.netloc}" if static.scheme else static.netloc
    own = f"'self' {origin}".strip()
    directives = {
        "default-src": "'none'",
        "script-src": own,
        "style-src": own,
        "font-src": own,
        "connect-src": "'self'",
        # An answer's image may be anywhere. The sanitizer lets no <img> through, so only a click makes one.
        "img-src": "'self' blob: data: https: http:",
        "frame-src": "'self'",
        "form-action": "'self'",
        "base-uri": "'none'",
        "frame-ancestors": "'none'",
        **conf.AGENTSITE_CONTENT_POLICY,
    }
    return "; ".join(f"{name} {sources}" for name, sources in directives.items())


def page(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Adds the policy. A page only reads, so it declines `ATOMIC_REQUESTS`, which would lock SQLite."""

    @wraps(view)
    def protected(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response = view(request, *args, **kwargs)
        response.setdefault("Content-Security-Policy", content_policy())
        response.setdefault("X-Content-Type-Options", "nosniff")
        response.setdefault("Referrer-Policy", "same-origin")
        return response

    return transaction.non_atomic_requests(protected)


def account_links(request: HttpRequest) -> dict[str, str | None]:
    """None where the project has no such page."""
    return {
        "login": _offered(settings.LOGIN_URL),
        "settings": _offered(conf.AGENTSITE_ACCOUNT_URL),
        "logout": _offered(conf.AGENTSITE_LOGOUT_URL),
        "admin": _offered("admin:index") if is_staff(request.user) else None,
    }


def _offered(name_or_path: str) -> str | None:
    try:
        return resolve_url(name_or_path) if name_or_path else None
    except NoReverseMatch:
        return None
