"""`{% chat thread %}`: the live thread, in any page."""

import json
from typing import Any
from uuid import UUID

from django import template
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest
from django.urls import reverse

from threads import runtime
from threads.actions.access import membership
from threads.models import Thread
from threads.refusals import NotFound
from threads.views import page_config

register = template.Library()


@register.inclusion_tag("threads/embed.html", takes_context=True)
def chat(context: template.Context, thread: Thread | UUID | str | None, nonce: str = "") -> dict[str, Any]:
    """Draws nothing, not even the id, for a person who may not open the thread."""
    request = _request(context)
    if request is None:
        raise ImproperlyConfigured(
            "{% chat %} needs the request. Use render(request, ...), or pass `request` in the context."
        )
    if not thread or not request.user.is_authenticated:
        return {}
    try:
        member = membership(thread.id if isinstance(thread, Thread) else thread, request.user)
    except NotFound:
        return {}
    config = {**page_config(request), "catalog": reverse("threads:catalog")}
    return {"thread_id": member.thread_id, "config": json.dumps(config), **chat_script(context, nonce)}


@register.inclusion_tag("threads/_script.html", takes_context=True)
def chat_script(context: template.Context, nonce: str = "") -> dict[str, Any]:
    """For a page whose chats arrive later, in HTML whose scripts don't run."""
    # A lazy nonce is false until it is read as text, which is also what puts it into the policy.
    offered = (nonce, context.get("csp_nonce", ""), getattr(_request(context), "csp_nonce", ""))
    return {"nonce": next(filter(None, (str(value) for value in offered if value is not None)), "")}


@register.simple_tag
def disk_shortage() -> str:
    """For staff: it names the server's folders."""
    return runtime.disk_shortage()


def _request(context: template.Context) -> HttpRequest | None:
    request: HttpRequest | None = getattr(context, "request", None) or context.get("request")
    return request
