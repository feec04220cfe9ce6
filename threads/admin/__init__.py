from threads.admin.mcp import McpServerAdmin
from threads.admin.summaries import SummaryAdmin
from threads.admin.threads import ThreadAdmin

__all__ = ["McpServerAdmin", "SummaryAdmin", "ThreadAdmin"]
