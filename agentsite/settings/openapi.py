"""How drf-spectacular describes the API."""

from typing import Any


def describing(root: str) -> dict[str, Any]:
    return {
        "TITLE": "agentsite",
        "VERSION": "1",
        "SERVERS": [{"url": root or "/"}],
        "APPEND_COMPONENTS": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "COMPONENT_SPLIT_REQUEST": True,
        # Choices stay in their fields: several objects have a `status` or a `role` of their own kind.
        "POSTPROCESSING_HOOKS": [],
        "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    }
