from collections.abc import Iterable

from sessions_core.tools import Tool
from threads import hooks
from threads.models import Agent, Thread
from threads.personal.briefing import briefing
from threads.personal.privacy import sole_reader


def memory_tools(agent: Agent | None, thread: Thread | None) -> Iterable[Tool]:
    """Not in a comparison, where the call could go out of sight with the answer that isn't kept."""
    if thread and (thread.comparison or sole_reader(thread.id) is None):
        return ()
    # Imported late, since pydantic is slow to import and most commands run no turn.
    from threads.personal.tool import REMEMBER

    return (REMEMBER,)


hooks.toolsets.append(memory_tools)
hooks.briefings.append(briefing)
