"""The live sessions of this process, as the admin, the API and the metrics show them."""

import heapq
from typing import Any, NamedTuple

from sessions_core.lifecycle import State
from sessions_core.registry import Registry
from sessions_core.session import Session
from threads.runtime import metrics

MOST_SESSIONS = 200


class SessionList(NamedTuple):
    busiest: list[dict[str, Any]]
    """As many as a process publishes: first those with a turn, then those with the most leases."""
    session_count: int


def list_sessions(registry: Registry) -> SessionList:
    live = registry.live()
    metrics.sessions.set(len(live))
    metrics.leases.set(sum([refs for _session, refs in live]))
    busiest = heapq.nlargest(MOST_SESSIONS, live, key=lambda held: (held[0].state is State.BUSY, held[1]))
    return SessionList([describe(*held) for held in busiest], len(live))


def describe(session: Session, refs: int) -> dict[str, Any]:
    return {
        "id": str(session.id),
        "thread": session.id.thread,
        "state": session.state.value,
        "refs": refs,
        "generation": session.stream.generation,
    }
