"""Gives every failure one shape: `{code, detail}`, plus `fields` on a 400."""

import logging
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.settings import api_settings

from threads import disk
from threads.refusals import DiskFull, Invalid, LimitReached, Refusal
from threads.runtime.lanes import PASSING_FAULTS

logger = logging.getLogger(__name__)

CODES = {401: "unauthenticated", 403: "forbidden"}


def handle(error: Exception, context: dict[str, Any]) -> Response:
    if disk.note(error):
        error = DiskFull()
    if isinstance(error, Invalid):
        return _invalid(error.detail, {error.field: [error.detail]} if error.field else {})
    if isinstance(error, LimitReached):
        response = _error(error.status, error.code, error.detail)
        response["Retry-After"] = str(error.retry_after)
        return response
    if isinstance(error, Refusal):
        return _error(error.status, error.code, error.detail)
    if isinstance(error, exceptions.ValidationError):
        named = {api_settings.NON_FIELD_ERRORS_KEY: "non_field_errors"}
        fields = {named.get(name, name): _flat(why) for name, why in as_serializer_error(error).items()}
        return _invalid(" ".join(f"{name}: {reasons[0]}" for name, reasons in fields.items()), fields)
    if isinstance(error, exceptions.APIException):
        status = error.status_code
        response = _error(status, CODES.get(status, error.default_code), str(error.detail))
        if challenge := getattr(error, "auth_header", None):
            response["WWW-Authenticate"] = challenge
        return response
    if isinstance(error, RequestDataTooBig):
        limit = f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,}"
        return _error(413, "too_large", _("A request's body holds at most %s bytes.") % limit)
    if isinstance(error, SuspiciousOperation):
        return _invalid(str(error), {})
    if isinstance(error, PASSING_FAULTS):
        logger.warning("The database failed a request: %r", error)
        return _error(503, "unavailable", _("The database is not answering. Try again in a moment."))
    logger.error("A request failed", exc_info=error)
    return _error(500, "server_error", _("The server failed. Its log has the cause."))


def _error(status: int, code: str, detail: str, **more: Any) -> Response:
    headers = {"Retry-After": "2"} if status == 503 else None
    return Response({"code": code, "detail": detail, **more}, status, headers=headers)


def _flat(reasons: Any) -> list[str]:
    """Those of a list or an object come by index or by name, which then leads each of them."""
    if isinstance(reasons, dict):
        return [f"{key}: {reason}" for key, inner in reasons.items() for reason in _flat(inner)]
    return [flat for inner in reasons for flat in _flat(inner)] if isinstance(reasons, list) else [reasons]


def _invalid(detail: str, fields: dict[str, Any]) -> Response:
    return _error(Invalid.status, Invalid.code, detail, fields=fields)
