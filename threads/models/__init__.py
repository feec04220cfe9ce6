from threads.models.event import Event
from threads.models.member import Member, Role
from threads.models.message import Message
from threads.models.process import Process
from threads.models.summary import Summary
from threads.models.thread import Thread
from threads.models.turn import Turn

__all__ = ["Event", "Member", "Message", "Process", "Role", "Summary", "Thread", "Turn"]
