"""An agent's count of tokens, as ours."""

from acp import schema

from sessions_core.model import Usage

MOST_TOKENS = 10**9
THOUGHTS_UNCOUNTED = frozenset({"gemini-cli"})
"""The agents that leave reasoning out of both their output and their total."""


def usage_of(used: schema.Usage | None, agent: str) -> Usage:
    """The protocol doesn't say whether the input includes cached tokens, and agents differ.

    Their total tells: it has room for whatever they count apart.
    """
    if used is None:
        return Usage()
    taken, given = used.input_tokens, used.output_tokens
    read, written, thought = (
        used.cached_read_tokens or 0,
        used.cached_write_tokens or 0,
        used.thought_tokens or 0,
    )
    spare = used.total_tokens - taken - given
    if (cached := read + written) > taken or cached <= spare:
        taken, spare = taken + cached, spare - cached
    if thought <= spare or agent in THOUGHTS_UNCOUNTED:
        given += thought
    taken = min(taken, MOST_TOKENS)
    read = min(read, taken)
    return Usage(taken, min(given, MOST_TOKENS), read, min(written, taken - read))
