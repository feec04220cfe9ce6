"""What differs from one provider to the next: the shape of a request, and of its events."""

from collections.abc import AsyncGenerator, Set
from typing import Literal, Protocol

from sessions_core.model import Delta, Finish, Request

Feature = Literal["tools", "stream_options", "temperature", "max_tokens", "thinking", "repeated_roles"]
"""Something that a server may refuse, and that a request can do without."""


class Dialect(Protocol):
    """Each module in `dialects` has `open_pool(**options)`, and `connect(spec, pool)` to make one of these.

    The SDK sends the request and the dialect reads the raw events, because the SDKs' typed streams raise on
    harmless oddities and take a cut stream for a whole one. `Fault.of` understands what the methods raise.
    """

    def attempt(self, request: Request, refused: Set[Feature]) -> AsyncGenerator[Delta | Finish, None]:
        """Ask once. Text comes as it was sent, and `Finish` only if the server said that it was done."""

    async def describe(self) -> int | None:
        """Ask the server about the model, and return its window if it tells."""

    async def list_models(self) -> list[str]: ...
