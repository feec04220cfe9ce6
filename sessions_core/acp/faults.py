"""What can go wrong between us and an agent. Each text continues “The agent NAME …”."""

from acp import RequestError

GARBAGE = "sent something that is not the Agent Client Protocol"


class Fault(Exception):
    """A turn failed, and the process is still good."""


class Lost(Fault):
    """The process is of no more use."""


class SignedOut(Lost):
    """Its sessions are still good, for a process that is signed in."""


def words_of(error: RequestError) -> str:
    return f"{error} {error.data}" if error.data else str(error)
