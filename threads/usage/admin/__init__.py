from threads.usage.admin.quotas import QuotaAdmin
from threads.usage.admin.records import UsageAdmin

__all__ = ["QuotaAdmin", "UsageAdmin"]
