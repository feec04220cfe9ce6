"""What can go wrong between us and an agent. Each text continues “The agent NAME …”."""

GARBAGE = "sent something that is not the Agent Client Protocol"


class Fault(Exception):
    """A turn failed, and the process is still good."""


class Lost(Fault):
    """The process is of no more use."""
