"""Lets a host test its tools: real turns, with a scripted model, inside the test's own transaction."""

from threads.testing.conversation import Conversation, Reply, Result
from threads.testing.script import calls

__all__ = ["Conversation", "Reply", "Result", "calls"]
