"""The Python tools of this site: the built-in ones, and those in `AGENTSITE_TOOL_MODULES`."""

from collections.abc import Mapping
from importlib import import_module

from django.conf import settings

from sessions_core.tools import Tool, registered

BUILT_IN = ("planning", "subagents", "reading")


def python_tools() -> Mapping[str, Tool]:
    for module in (*(f"{__name__}.{name}" for name in BUILT_IN), *settings.AGENTSITE_TOOL_MODULES):
        import_module(module)
    return registered()
