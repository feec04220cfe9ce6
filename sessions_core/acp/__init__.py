"""Agents that are other people's programs, spoken to over the Agent Client Protocol.

The protocol's package is imported only when one is first used.
"""

from sessions_core.acp.agents import AcpAgents
from sessions_core.acp.spec import AgentSpec

__all__ = ["AcpAgents", "AgentSpec"]
