"""The API's own errors, in OpenAI's shape."""

from typing import Any

from rest_framework.response import Response

from threads.api import errors
from threads.refusals import Conflict, NotFound

TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


class UnknownModel(NotFound):
    code = "model_not_found"


class NeedsPerson(Conflict):
    code = "needs_person"


class Cancelled(Conflict):
    code = "cancelled"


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
