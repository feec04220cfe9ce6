"""The Content-Security-Policy of every page: only the site's own files run or style it."""

from collections.abc import Callable
from typing import Any

from asgiref.sync import iscoroutinefunction
from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils.decorators import sync_and_async_middleware

from threads import pages


@sync_and_async_middleware
def content_policy(get_response: Callable[[HttpRequest], Any]) -> Callable[[HttpRequest], Any]:
    async def respond_async(request: HttpRequest) -> HttpResponseBase:
        return _protected(await get_response(request))

    def respond(request: HttpRequest) -> HttpResponseBase:
        return _protected(get_response(request))

    return respond_async if iscoroutinefunction(get_response) else respond


def _protected(response: HttpResponseBase) -> HttpResponseBase:
    # Django's debug pages are made of inline styles and scripts.
    debug_page = settings.DEBUG and response.status_code in (404, 500)
    if response.get("Content-Type", "").startswith("text/html") and not debug_page:
        response.setdefault("Content-Security-Policy", pages.content_policy())
    return response
