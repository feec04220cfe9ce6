"""The calls that the site makes for a model that can't make any."""

import json
from collections.abc import Iterable, Sequence

from sessions_core.agent import files
from sessions_core.agent.steps import steps_of
from sessions_core.parts import UNASKED, ToolCallPart, text_of
from sessions_core.ports import Entry
from sessions_core.tools.tool import Tool

QUERY_CHARACTERS = 1_000
SHORT_PROMPT_WORDS = 5


def unasked_calls(tools: Iterable[Tool], history: Sequence[Entry]) -> list[ToolCallPart]:
    """Only at the start of the answer to a prompt."""
    before = next((entry for entry in reversed(history[:-1]) if not entry.is_note), None)
    if before is None or not before.is_prompt or steps_of(history[-1].parts):
        return []
    has_long_file = files.must_be_searched(history)
    arguments = json.dumps({"query": _query(history)}, ensure_ascii=False)
    return [
        {
            "type": "tool_call",
            "id": f"{UNASKED}_{len(history)}_{number}",
            "name": tool.spec.name,
            "arguments": arguments,
        }
        for number, tool in enumerate(tools)
        if tool.unasked or (has_long_file and tool.spec.name == files.SEARCH_TOOL)
    ]


def _query(history: Sequence[Entry]) -> str:
    """A short prompt follows up on the one before. Of a long one, the question is at either end."""
    *earlier, query = [text_of(entry.parts) for entry in history if entry.is_prompt]
    if earlier and len(query.split()) < SHORT_PROMPT_WORDS:
        query = f"{earlier[-1]}\n{query}"
    half = QUERY_CHARACTERS // 2
    return query if len(query) <= QUERY_CHARACTERS else f"{query[:half]} … {query[-half:]}"
