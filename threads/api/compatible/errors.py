"""The API's own errors, in OpenAI's shape."""

from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from rest_framework.response import Response

from threads.api import errors
from threads.log.replies import Reply
from threads.refusals import Conflict, NotFound

TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


class UnknownModel(NotFound):
    code = "model_not_found"


class NeedsPerson(Conflict):
    code = "needs_person"


class Cancelled(Conflict):
    code = "cancelled"


def require_over(reply: Reply, thread_id: UUID) -> None:
    if not reply.is_over:
        detail = _("The agent waits for a person in thread %(thread)s: %(question)s")
        question = reply.question["text"] if reply.question else _("It is asleep.")
        raise NeedsPerson(detail % {"thread": thread_id, "question": question})


def require_answer(reply: Reply, thread_id: UUID) -> None:
    """Raises, unless the agent came to an end of its own, or called the client's tools."""
    require_over(reply, thread_id)
    reply.raise_failure()
    if reply.reason == "cancelled" and not reply.calls:
        raise Cancelled(_("Someone stopped this answer."))


def handle(error: Exception, context: dict[str, Any]) -> Response:
    response = errors.handle(error, context)
    status, body = response.status_code, response.data
    response.data = {
        "error": {
            "message": body["detail"],
            "type": TYPES.get(status, "invalid_request_error" if status < 500 else "server_error"),
            "param": next(iter(body.get("fields", ())), None),
            "code": body["code"],
        }
    }
    return response
