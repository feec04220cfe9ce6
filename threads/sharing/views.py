"""The page behind a read-only link. Its template gets only titles, texts, endings, sources and counts."""

import re

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from sessions_core.parts import SourceShape, passages_of, result_files, sources_of
from threads.log.pages import read_page
from threads.models import Message, Thread
from threads.pages import account_links

HEADERS = {"Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex, nofollow, noarchive"}
MARK = re.compile(r"\[(\d{1,4}(?:, ?\d{1,4})*)\]")


@login_not_required
@require_safe
@never_cache
def linked(request: HttpRequest, key: str) -> HttpResponse:
    thread = get_object_or_404(Thread.objects.existing().select_related("link__made_by"), link__key=key)
    if not thread.link.works:
        raise Http404
    if thread.link.signed_in and not (request.user.is_authenticated and request.user.is_active):
        if not (login := account_links(request)["login"]):
            raise PermissionDenied
        return redirect_to_login(request.get_full_path(), login)
    before = request.GET.get("before", "")
    if before and not (before.isdecimal() and len(before) < 10):
        raise Http404
    page = read_page(thread, int(before) if before else None)
    # Notices stay out, since they name the site's models, tools and settings.
    shown = [
        (
            each.role,
            passages_of(each.parts),
            each.get_ending_display(),
            _sources(each),
            len(result_files(each.parts)),
        )
        for each in page.messages
        if each.position is not None
        and not each.note
        and (each.text or each.ending or result_files(each.parts))
    ]
    context = {"title": thread.title, "shown": shown, "earlier": page.earlier, "latest": not before}
    response = render(request, "threads/linked.html", context | {"config": {"base": reverse("threads:chat")}})
    for name, value in HEADERS.items():
        response[name] = value
    return response


def _sources(message: Message) -> list[SourceShape]:
    """A stranger gets the text of only those that the answer cites."""
    cited = {int(number) for mark in MARK.findall(message.text) for number in mark.split(",")}
    return [{**each, "text": each["text"] * (each["n"] in cited)} for each in sources_of(message.parts)]
