from threads.admin.agents import AgentAdmin
from threads.admin.mcp import McpServerAdmin
from threads.admin.projects import ProjectAdmin
from threads.admin.providers import ProviderAdmin, ProviderModelAdmin
from threads.admin.quotas import QuotaAdmin
from threads.admin.ratings import RatingAdmin
from threads.admin.reading import ReadingAdmin
from threads.admin.summaries import SummaryAdmin
from threads.admin.threads import ThreadAdmin
from threads.admin.trash import TrashAdmin
from threads.admin.usage import UsageAdmin
from threads.admin.webhooks import DeliveryAdmin, WebhookAdmin

__all__ = [
    "AgentAdmin",
    "DeliveryAdmin",
    "McpServerAdmin",
    "ProjectAdmin",
    "ProviderAdmin",
    "ProviderModelAdmin",
    "QuotaAdmin",
    "RatingAdmin",
    "ReadingAdmin",
    "SummaryAdmin",
    "ThreadAdmin",
    "TrashAdmin",
    "UsageAdmin",
    "WebhookAdmin",
]
