from threads.admin.summaries import SummaryAdmin
from threads.admin.threads import ThreadAdmin

__all__ = ["SummaryAdmin", "ThreadAdmin"]
