"""What can go wrong between us and a server. Each text continues “The MCP server NAME …”."""

MESSAGE_BYTES = 2 * 1024 * 1024
"""A message is parsed on the event loop, so its size is bounded first."""

OUR_VERDICT = -31000
"""The code of an error that stands in for an answer which we could not take."""
CHALLENGED = -31001
"""The same, where the server wanted another token."""

TOO_LARGE = f"sent more than {MESSAGE_BYTES // 1024 // 1024} MB at once, which is too much."
GARBAGE = "sent something that is not MCP."
HUNG_UP = "closed the connection before it answered."


class Fault(Exception):
    """A request failed, and the connection is still good."""


class Declined(Fault):
    """The server said no. If that was to our greeting, another form of it may do."""


class Lost(Fault):
    """The connection is of no more use."""


class SessionExpired(Lost):
    """The server no longer knows the connection, and has not run the request."""


class Challenged(Fault):
    """The server wants another token, and has not run the request."""

    def __init__(self, challenge: dict[str, str]) -> None:
        super().__init__("refused the sign-in.")
        self.challenge = challenge
