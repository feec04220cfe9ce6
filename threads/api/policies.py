"""Every choice that REST framework would otherwise take from the project's `REST_FRAMEWORK`."""

from collections.abc import Callable, Sequence
from typing import Any

from django.db import transaction
from rest_framework import renderers
from rest_framework.parsers import BaseParser
from rest_framework.permissions import BasePermission, IsAuthenticated
from rest_framework.response import Response
from rest_framework.views import APIView

from threads.api import errors
from threads.api.authentication import BearerAuthentication, CookieAuthentication
from threads.api.parsers import JSONParser


class JSONRenderer(renderers.JSONRenderer):
    ensure_ascii = False
    compact = True
    strict = True


class SelfContainedView(APIView):
    authentication_classes = [BearerAuthentication, CookieAuthentication]
    permission_classes: Sequence[type[BasePermission]] = [IsAuthenticated]
    renderer_classes = [JSONRenderer]
    parser_classes: Sequence[type[BaseParser]] = [JSONParser]
    throttle_classes = []
    versioning_class = None
    schema = None
    """Keeps the view out of the project's own OpenAPI document."""

    @classmethod
    def as_view(cls, **initkwargs: Any) -> Any:
        """An action commits by itself: a request may go on to wait for the turn that it has stored."""
        return transaction.non_atomic_requests(super().as_view(**initkwargs))

    def get_exception_handler(self) -> Callable[[Exception, dict[str, Any]], Response]:
        return errors.handle
