from collections.abc import Iterable
from functools import partial

from django.core import checks

from sessions_core.tools import Tool
from threads import hooks
from threads.knowledge.access import Reach, reach_of
from threads.knowledge.actions import sweep
from threads.knowledge.embedding import EmbeddingFault, configured_model, parse
from threads.knowledge.indexing.chore import Embedding, Reading, Scanning
from threads.knowledge.search.client import Searches
from threads.models import Agent, Thread
from threads.runtime.chores import TICK_SECONDS, Batches


def file_tools(agent: Agent | None, thread: Thread | None) -> Iterable[Tool]:
    """Only where there are files."""
    reach = reach_of(thread, agent) if thread else Reach([])
    if thread and reach == Reach([]):
        return ()
    # Imported late, since pydantic is slow to import and most commands run no turn.
    from threads.knowledge.tools import tools_for

    return tools_for(reach)


@checks.register
def check_embedding_model(**arguments: object) -> list[checks.CheckMessage]:
    try:
        if model := configured_model():
            parse(model)
    except EmbeddingFault as mistake:
        return [checks.Error(f"AGENTSITE_EMBEDDING_MODEL: {mistake}", id="threads.E010")]
    return []


hooks.toolsets.append(file_tools)
hooks.chores += [Reading, Scanning, Embedding, Searches, partial(Batches, sweep, TICK_SECONDS)]
