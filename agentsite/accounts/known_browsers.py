"""A browser that has shown somebody's password carries a mark of it, which strangers can't forge."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac

from agentsite.accounts.models import User

COOKIE = "known_browser"
LIFETIME = timedelta(days=365)
PEOPLE_PER_BROWSER = 5


def remember(request: HttpRequest, response: HttpResponse, user: User) -> HttpResponse:
    marks = list(dict.fromkeys([_mark(user), *_marks(request)]))
    response.set_cookie(
        COOKIE,
        ".".join(marks[:PEOPLE_PER_BROWSER]),
        max_age=LIFETIME,
        path=settings.SESSION_COOKIE_PATH,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def is_known(request: HttpRequest, username: str) -> bool:
    if (user := User.objects.filter(username=username).first()) is None:
        return False
    return request.user == user or any(constant_time_compare(_mark(user), mark) for mark in _marks(request))


def _mark(user: User) -> str:
    """It ends with the password that earned it."""
    return salted_hmac(__name__, f"{user.pk}:{user.password}", algorithm="sha256").hexdigest()


def _marks(request: HttpRequest) -> list[str]:
    return [mark for mark in request.COOKIES.get(COOKIE, "").split(".") if mark]
