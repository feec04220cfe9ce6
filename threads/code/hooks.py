from collections.abc import Iterable

from sessions_core.tools import Tool
from threads import hooks
from threads.code.state import Preparing, why_off
from threads.models import Agent, Thread


def code_tools(agent: Agent | None, thread: Thread | None) -> Iterable[Tool]:
    """With no thread it is listed even while it is off, so that agents keep their policies for it."""
    if thread and why_off():
        return ()
    # Imported late, since pydantic is slow to import and most commands run no turn.
    from threads.code.tool import TOOL

    return (TOOL,)


hooks.toolsets.append(code_tools)
hooks.chores.append(Preparing)
