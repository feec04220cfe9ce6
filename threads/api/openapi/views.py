"""The description, for programs and for people. It holds nothing of any user's, so anyone may read it."""

from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from threads.api.openapi.outline import outline
from threads.pages import page


@cache
def document() -> dict[str, Any]:
    from threads.api.openapi.generator import generate

    return generate()


@page
@login_not_required
@require_safe
def description(request: HttpRequest) -> HttpResponse:
    return JsonResponse(document() | {"servers": [{"url": reverse("threads:chat").rstrip("/") or "/"}]})


@page
@login_not_required
@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "threads/reference.html", outline(document()))
