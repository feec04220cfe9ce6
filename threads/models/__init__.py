from threads.models.agent import Agent
from threads.models.agent_member import AgentMember
from threads.models.departure import Departure
from threads.models.entry import SearchEntry
from threads.models.event import Event
from threads.models.exchange import Exchange
from threads.models.group_share import ThreadGroup
from threads.models.member import Member
from threads.models.message import Message
from threads.models.process import Process
from threads.models.providers import Provider, ProviderModel
from threads.models.rating import Rating
from threads.models.read_log import Reading
from threads.models.role import Role
from threads.models.summary import Summary
from threads.models.thread import SleepingThread, Thread, TrashedThread
from threads.models.turn import Turn
from threads.models.turn_rate import TurnRate
from threads.models.user_zone import UserZone

__all__ = [
    "Agent",
    "AgentMember",
    "Departure",
    "Event",
    "Exchange",
    "Member",
    "Message",
    "Process",
    "Provider",
    "ProviderModel",
    "Rating",
    "Reading",
    "Role",
    "SearchEntry",
    "SleepingThread",
    "Summary",
    "Thread",
    "ThreadGroup",
    "TrashedThread",
    "Turn",
    "TurnRate",
    "UserZone",
]
