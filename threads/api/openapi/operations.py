"""Describes each route from what its `Endpoint` declares."""

import inspect
import re
from typing import Any, cast

from drf_spectacular.extensions import OpenApiSerializerFieldExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse

from threads.api.compatible.fields import Content
from threads.api.endpoints import Endpoint


class EndpointSchema(AutoSchema):
    @property
    def endpoint(self) -> Endpoint:
        return cast(Endpoint, self.view)

    def get_operation_id(self) -> str:
        words = re.findall(r"[a-z0-9]+", self.path.removeprefix("/api/v1/"))
        return "_".join([self.method.lower(), *words])

    def get_tags(self) -> list[str]:
        return ["OpenAI-compatible" if self.path.startswith("/v1/") else re.split("[/.]", self.path)[3]]

    def get_description(self) -> str:  # type: ignore[override]  # As drf-spectacular calls it.
        said = inspect.getdoc(getattr(self.view, self.method.lower()))
        role = getattr(self.view, "needs", {}).get(self.method)
        return " ".join(filter(None, [said, role and f"The least role is {role}."]))

    def get_auth(self) -> list[dict[str, Any]]:
        return [{"token": []}]

    def get_override_parameters(self) -> list[Any]:
        query = (self.endpoint.takes if self.method == "GET" else self.endpoint.queries).get(self.method)
        return [query] if query else []

    def get_request_serializer(self) -> Any:
        return self.endpoint.takes.get(self.method)

    def get_response_serializers(self) -> Any:
        endpoint, method = self.endpoint, self.method
        described: dict[Any, OpenApiResponse] = {
            status: OpenApiResponse(shape, inspect.getdoc(shape) or "")
            for status, shape in endpoint.also_gives.get(method, {}).items()
        }
        given = endpoint.gives.get(method)
        media_types = endpoint.sends.get(method, ["*/*"] if method == "GET" and not given else [])
        if given or not media_types:
            described["204" if method == "DELETE" and not given else "2XX"] = OpenApiResponse(given, "Done.")
        for media_type in media_types:
            body = OpenApiTypes.OBJECT if media_type == "application/json" else OpenApiTypes.BINARY
            described["2XX", media_type] = OpenApiResponse(body, "Done.")
        described["4XX"] = OpenApiResponse(endpoint.fails_with, "Refused.")
        described["5XX"] = OpenApiResponse(endpoint.fails_with, "The server or the model failed.")
        return described


class ContentSchema(OpenApiSerializerFieldExtension):  # type: ignore[no-untyped-call]
    target_class = Content

    def map_serializer_field(self, auto_schema: AutoSchema, direction: str) -> dict[str, Any]:
        fields = {"type": {"type": "string"}, "text": {"type": "string"}}
        part = {"type": "object", "properties": fields, "required": ["type"], "additionalProperties": True}
        return {"oneOf": [{"type": "string"}, {"type": "array", "items": part}]}
