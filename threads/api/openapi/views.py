"""The description, for programs and for people. It holds nothing of any user's, so anyone may read it."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from threads.api.openapi.outline import outline


@cache
def document() -> dict[str, Any]:
    from drf_spectacular.generators import SchemaGenerator

    generated: dict[str, Any] = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return generated


@require_safe
def description(request: HttpRequest) -> HttpResponse:
    return JsonResponse(document())


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html", outline(document()))
