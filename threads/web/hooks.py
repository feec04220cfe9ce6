from collections.abc import Iterable

from sessions_core.tools import Tool
from threads import hooks
from threads.conf import conf
from threads.models import Agent, Thread


def web_tools(agent: Agent | None, thread: Thread | None) -> Iterable[Tool]:
    """Without a thread, search is listed even with no service, so that an admin can set its policy first."""
    if not conf.AGENTSITE_WEB:
        return ()
    # Imported late, since pydantic is slow to import and most commands run no turn.
    from threads.web.tools import READ, SEARCH

    can_search = conf.AGENTSITE_SEARXNG_URL or conf.BRAVE_API_KEY
    return (READ, SEARCH) if can_search or thread is None else (READ,)


hooks.toolsets.append(web_tools)
