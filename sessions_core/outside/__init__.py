"""Agents that are other people's programs, spoken to over the Agent Client Protocol.

The protocol's package is imported only when one is first used.
"""

from sessions_core.outside.agents import OutsideAgents
from sessions_core.outside.spec import AgentSpec

__all__ = ["AgentSpec", "OutsideAgents"]
