from threads import features
from threads.admin.agents import AgentAdmin
from threads.admin.providers import ProviderAdmin, ProviderModelAdmin
from threads.admin.ratings import RatingAdmin
from threads.admin.read_log import ReadingAdmin
from threads.admin.sleeping import SleepingAdmin
from threads.admin.summaries import SummaryAdmin
from threads.admin.threads import ThreadAdmin
from threads.admin.trash import TrashAdmin

__all__ = [
    "AgentAdmin",
    "ProviderAdmin",
    "ProviderModelAdmin",
    "RatingAdmin",
    "ReadingAdmin",
    "SleepingAdmin",
    "SummaryAdmin",
    "ThreadAdmin",
    "TrashAdmin",
]

features.load("admin")
