"""What differs from one provider to the next: the shape of a request, and of its events."""

from collections.abc import AsyncGenerator, Set
from typing import Protocol

from sessions_core.model import Delta, Finish, Loss, Request
from sessions_core.providers.refusals import Refusal

Piece = Delta | Loss | Finish


class Dialect(Protocol):
    """Each module in `dialects` has `open_pool(**options)`, and `connect(spec, pool)` to make one of these.

    The SDK sends the request and the dialect reads the raw events, because the SDKs' typed streams raise on
    harmless oddities and take a cut stream for a whole one. `Fault.of` understands what the methods raise.
    """

    def attempt(self, request: Request, refused: Set[Refusal]) -> AsyncGenerator[Piece, None]:
        """Ask once. Text comes as it was sent, and `Finish` only if the server said that it was done."""

    async def describe(self) -> int | None:
        """Ask the server about the model, and return its window if it tells."""

    async def list_models(self) -> list[str]: ...
