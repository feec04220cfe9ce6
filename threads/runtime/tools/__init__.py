"""The Python tools of this site: the built-in ones, and those in `AGENTSITE_TOOL_MODULES`."""

import logging
from collections.abc import Mapping
from importlib import import_module

from django.conf import settings

from sessions_core.tools import Tool, registered

logger = logging.getLogger(__name__)


class BrokenToolModule(Exception):
    pass


def python_tools() -> Mapping[str, Tool]:
    """A site's own tool wins over a built-in one, so that a release may add any name."""
    return {**_built_in(), **_own()}


def report_problems() -> None:
    try:
        for name in _built_in().keys() & _own().keys():
            logger.warning("The site's own tool %s takes the place of the built-in one.", name)
    except BrokenToolModule:
        logger.exception("Every turn will fail until AGENTSITE_TOOL_MODULES can be imported.")


def _built_in() -> Mapping[str, Tool]:
    # Imported late, since pydantic is slow to import and most commands run no turn.
    from threads.runtime.tools import planning, reading, subagents

    return {tool.spec.name: tool for tool in (*planning.TOOLS, *subagents.TOOLS, *reading.TOOLS)}


def _own() -> Mapping[str, Tool]:
    for module in settings.AGENTSITE_TOOL_MODULES:
        try:
            import_module(module)
        except Exception as error:
            raise BrokenToolModule(
                f"Importing the tools in {module} raised {type(error).__name__}."
            ) from error
    return registered()
