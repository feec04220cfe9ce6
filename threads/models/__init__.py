from threads.models.agent import Agent
from threads.models.attachment import Attachment
from threads.models.entry import SearchEntry
from threads.models.event import Event
from threads.models.imports import Import, Origin
from threads.models.limits import Pace, Quota
from threads.models.link import Link
from threads.models.mcp import McpServer, McpTool
from threads.models.member import Member
from threads.models.message import Message
from threads.models.process import Process
from threads.models.project import Project, ProjectMember
from threads.models.providers import Provider, ProviderModel
from threads.models.rating import Rating
from threads.models.reading import Reading
from threads.models.role import Role
from threads.models.summary import Summary
from threads.models.thread import Thread, TrashedThread
from threads.models.turn import Turn
from threads.models.usage import UsageRecord
from threads.models.webhook import Delivery, Webhook

__all__ = [
    "Agent",
    "Attachment",
    "Delivery",
    "Event",
    "Import",
    "Link",
    "McpServer",
    "McpTool",
    "Member",
    "Message",
    "Origin",
    "Pace",
    "Process",
    "Project",
    "ProjectMember",
    "Provider",
    "ProviderModel",
    "Quota",
    "Rating",
    "Reading",
    "Role",
    "SearchEntry",
    "Summary",
    "Thread",
    "TrashedThread",
    "Turn",
    "UsageRecord",
    "Webhook",
]
