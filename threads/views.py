"""The chat page. It is a shell: threads reach it over the REST API and the socket, which check membership."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required, login_required
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import get_language, get_language_bidi
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from threads.conf import conf
from threads.pages import account_links
from threads.users import name_of

FRAME_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; media-src data:; "
    "form-action 'none'; base-uri 'none'"
)


@require_safe
@never_cache
@login_required
def chat(request: HttpRequest, thread_id: str | None = None, project_id: str | None = None) -> HttpResponse:
    return render(request, "threads/chat.html", {"config": page_config(request)})


@login_not_required
@require_safe
@xframe_options_exempt
def frame(request: HttpRequest) -> HttpResponse:
    """An empty page, the same for everyone. A preview that the chat puts in it inherits its policy."""
    headers = {"Content-Security-Policy": FRAME_POLICY, "X-DNS-Prefetch-Control": "off"}
    return HttpResponse(render_to_string("threads/frame.html"), headers=headers)


def page_config(request: HttpRequest) -> dict[str, object]:
    """What the scripts need to know, on our page or in a host's. `types.js` calls it `PageConfig`."""
    return {
        **account_links(request),
        "base": reverse("threads:chat"),
        "username": name_of(request.user),
        "uploadMegabytes": conf.AGENTSITE_UPLOAD_MEGABYTES,
        "csrfToken": get_token(request),
        "csrfHeader": settings.CSRF_HEADER_NAME.removeprefix("HTTP_").replace("_", "-"),
        "language": get_language() or settings.LANGUAGE_CODE,
        "direction": "rtl" if get_language_bidi() else "ltr",
    }
