"""Tells a reload from a new submission, where a secret is shown and so no redirect can follow the form."""

import hashlib

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest


def claim(request: HttpRequest) -> bool:
    """False for a repeat. Each drawing of a form masks its CSRF token anew, so only a repeat is identical."""
    if "csrfmiddlewaretoken" not in request.POST:
        return True
    return cache.add(_key(request), True, settings.SESSION_COOKIE_AGE)


def release(request: HttpRequest) -> None:
    """For a submission that made nothing."""
    cache.delete(_key(request))


def _key(request: HttpRequest) -> str:
    submission = f"{request.user.pk} {request.path} {request.POST.urlencode()}"
    return f"submitted:{hashlib.sha256(submission.encode()).hexdigest()}"
