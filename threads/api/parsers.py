"""Reads a request's body by the same rules as a socket's frame."""

from collections.abc import Mapping
from io import BytesIO
from typing import IO, Any

from django.http import HttpRequest, QueryDict
from rest_framework.parsers import BaseParser
from rest_framework.request import Request

from threads.live.inbound import parse_json


class JSONParser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[bytes],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        return parse_json(stream.read())


class JSONRequest(Request):
    """A request whose body is read only when a view asks for it."""

    buffered = True
    """Off for an upload, which its parser reads piece by piece."""

    @property
    def POST(self) -> QueryDict:  # type: ignore[override]
        """The CSRF check looks here first, which would parse the body before membership is known."""
        return QueryDict()

    @property
    def stream(self) -> BytesIO | HttpRequest | None:
        """Held to Django's size limit. A chunked body has no Content-Length, and counts all the same."""
        if not self.buffered:
            return self._request
        return BytesIO(self.body) if self.body else None
