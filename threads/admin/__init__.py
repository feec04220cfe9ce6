from threads.admin.agents import AgentAdmin
from threads.admin.mcp import McpServerAdmin
from threads.admin.projects import ProjectAdmin
from threads.admin.ratings import RatingAdmin
from threads.admin.summaries import SummaryAdmin
from threads.admin.threads import ThreadAdmin

__all__ = ["AgentAdmin", "McpServerAdmin", "ProjectAdmin", "RatingAdmin", "SummaryAdmin", "ThreadAdmin"]
