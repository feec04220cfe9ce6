"""A model behind HTTP. Whatever holds for every provider happens here."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from sessions_core.model import AssistantSays, Chunk, Delta, Finish, Loss, Request, UserSays
from sessions_core.providers import calls, fitting, losses, wording
from sessions_core.providers.connections import Connections
from sessions_core.providers.description import Description
from sessions_core.providers.dialect import Dialect
from sessions_core.providers.faults import RETRIES, Fault
from sessions_core.providers.refusals import (
    KnownRefusals,
    Refusal,
    StaleSignature,
    has_result_images,
    refusals_in,
)
from sessions_core.providers.schemas import as_plain_object
from sessions_core.providers.spec import ModelSpec
from sessions_core.providers.think_tags import ThinkTagSplitter

CALL_AGAIN = "Your tool call could not be read. Make it again, and repeat nothing that you have said."


class RemoteModel:
    """Tries again only while nothing has been passed on, so two attempts' texts are never joined.

    The exception is a malformed tool call, after which the model is asked to go on from what it said.
    """

    def __init__(self, spec: ModelSpec, connections: Connections) -> None:
        self._spec = spec
        self._connections = connections
        self._dialect: Dialect | None = None
        self._preparing: asyncio.Task[Dialect] | None = None
        self._description = Description(spec, connections)
        self._refusals = KnownRefusals()

    @property
    def name(self) -> str:
        return str(self._spec)

    @property
    def context_tokens(self) -> int | None:
        return self._description.window

    async def prepare(self) -> None:
        if not self._description.is_fresh:
            await self._prepared()

    warm = prepare

    async def list_models(self) -> list[str]:
        dialect = self._dialect or await self._connections.dialect(self._spec)
        try:
            return sorted(await dialect.list_models())
        except Exception as error:
            fault = Fault.of(error)
        raise wording.explain(fault, self._spec)

    async def aclose(self) -> None:
        if self._preparing:
            self._preparing.cancel()
            await asyncio.gather(self._preparing, return_exceptions=True)

    async def stream(self, request: Request) -> AsyncGenerator[Chunk, None]:
        dialect = self._dialect or await self._prepared()
        request = replace(request, tools=[*map(as_plain_object, request.tools)])
        known, given_up = self._refusals.current(), self._description.losses
        learnt: set[Refusal] = set()
        retries, has_reconnected = 0, False
        while True:
            refused = known | learnt
            fitted, lost = fitting.fit(request, refused, self._spec)
            if not (learnt or retries or has_reconnected):
                for loss in (loss for loss in lost if loss.of_tools):
                    yield loss  # Ahead of the request, which the caller may now want to change.
            lost = [loss for loss in lost if learnt or not loss.of_tools]
            splitter, fault, untold = ThinkTagSplitter(), Fault("cut"), [*given_up, *lost]
            said: list[Delta] = []
            try:
                async with aclosing(dialect.attempt(fitted, refused)) as pieces:
                    async for piece in pieces:
                        if isinstance(piece, Loss):
                            untold.append(piece)
                            continue
                        deltas = splitter.feed(piece) if isinstance(piece, Delta) else splitter.end()
                        if not said and (deltas or isinstance(piece, Finish)):
                            # Only now is it plain that leaving these out was the cure.
                            self._refusals.add(learnt)
                            for loss in untold:
                                yield loss
                        said += deltas
                        for delta in deltas:
                            yield delta
                        if isinstance(piece, Finish):
                            yield replace(piece, calls=calls.finished(piece.calls))
                            return
            except Exception as error:
                fault = Fault.of(error)
            if said and not fault.is_malformed_call:
                break
            if new := refusals_in(fault, fitted) - refused:
                learnt |= new
                if any(isinstance(refusal, StaleSignature) for refusal in new):
                    given_up.append(losses.earlier_reasoning(self._spec))
            elif fault.may_be_about_images and has_result_images(fitted):
                # The cause may lie in this thread's images, so other threads learn nothing from it.
                request = fitting.without_result_images(request)
                given_up.append(losses.result_images(self._spec))
            elif fault.may_be_about_images and _has_only_earlier_images(request):
                request = fitting.without_images(request)
                given_up.append(losses.images(self._spec))
            elif fault.was_reset and not has_reconnected:
                # llama-server closes a connection after each stream, just as the pool hands it out again.
                has_reconnected = True
            elif fault.may_pass and retries < RETRIES:
                retries += 1
                if said:
                    yield Delta(said[-1].kind, "\n\n")
                    request = _going_on_from(said, request)
                pause = fault.pause_before(retries)
                yield wording.retry_notice(fault, retries, pause)
                await asyncio.sleep(pause)
            else:
                break
        for delta in splitter.end():
            yield delta
        # Raised outside the handler, so that no traceback carries the SDK's error, which may hold the key.
        raise wording.explain(fault, self._spec)

    async def _prepared(self) -> Dialect:
        """Callers that overlap share one lookup, which goes on if they leave."""
        if self._preparing is None or self._preparing.done():
            self._preparing = asyncio.create_task(self._prepare())
        return await asyncio.shield(self._preparing)

    async def _prepare(self) -> Dialect:
        dialect = self._dialect or await self._connections.dialect(self._spec)
        await self._description.refresh(dialect)
        self._dialect = dialect
        return dialect


def _going_on_from(said: list[Delta], request: Request) -> Request:
    if not (text := "".join(delta.text for delta in said if delta.kind == "text")).strip():
        return request
    return replace(request, conversation=[*request.conversation, AssistantSays(text), UserSays(CALL_AGAIN)])


def _has_only_earlier_images(request: Request) -> bool:
    return fitting.has_images(request) and not fitting.asks_about_an_image(request)
