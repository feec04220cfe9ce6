"""Runs drf-spectacular on the app's routes alone, whatever the project's settings for it say."""

from typing import Any

from drf_spectacular.generators import EndpointEnumerator, SchemaGenerator
from drf_spectacular.settings import SPECTACULAR_DEFAULTS, patched_settings

from threads.api.endpoints import Endpoint
from threads.api.openapi.operations import EndpointSchema

SETTINGS = {
    # drf-spectacular refuses to patch what only its own views read.
    **{
        name: default
        for name, default in SPECTACULAR_DEFAULTS.items()
        if not name.startswith(("SERVE_", "DEFAULT_GENERATOR_CLASS"))
    },
    "TITLE": "agentsite",
    "VERSION": "1",
    "APPEND_COMPONENTS": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    "COMPONENT_SPLIT_REQUEST": True,
    # Choices stay in their fields: several objects have a `status` or a `role` of their own kind.
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
}


class _Routes(EndpointEnumerator):
    def should_include_endpoint(self, path: str, callback: Any) -> bool:
        view: type = getattr(callback, "cls", object)
        return issubclass(view, Endpoint) and view.described


class _Generator(SchemaGenerator):
    endpoint_inspector_cls = _Routes

    def create_view(self, callback: Any, method: str, request: Any = None) -> Endpoint:
        view: Any = callback.cls(**callback.initkwargs, args=(), kwargs={}, format_kwarg=None, request=None)
        view.schema = EndpointSchema()
        view.schema.view = view
        return view  # type: ignore[no-any-return]


def generate() -> dict[str, Any]:
    with patched_settings(SETTINGS):
        document: dict[str, Any] = _Generator(urlconf="threads.urls").get_schema(public=True)  # type: ignore[no-untyped-call]
    return document
