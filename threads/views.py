"""The chat page. It is a shell: threads reach it over the REST API and the socket, which check membership."""

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe


@require_safe
@never_cache
@login_required
def chat(request: HttpRequest, thread_id: str | None = None, project_id: str | None = None) -> HttpResponse:
    config = {
        "base": reverse("chat"),
        "login": reverse("login"),
        "settings": reverse("settings"),
        "logout": reverse("logout"),
        "admin": reverse("admin:index") if request.user.is_staff else None,
        "username": request.user.get_username(),
        "uploadMegabytes": settings.AGENTSITE_UPLOAD_MEGABYTES,
        "csrfToken": get_token(request),
    }
    return render(request, "threads/chat.html", {"config": config})
