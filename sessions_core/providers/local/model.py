"""The local model: fetched once, started on first use, and started again if it dies."""

import asyncio
import secrets
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, replace
from pathlib import Path

from sessions_core import extras
from sessions_core.model import Chunk, ContextExceededError, ModelError, Notice, Request
from sessions_core.providers import answer_formats, fitting, losses, wording
from sessions_core.providers.connections import Connections
from sessions_core.providers.local.child import Child
from sessions_core.providers.local.slots import SLOT_COUNT, Slots
from sessions_core.providers.local.weights import Weights
from sessions_core.providers.refusals import has_result_images
from sessions_core.providers.remote import RemoteModel
from sessions_core.providers.spec import CONVERTIBLE, DEFAULT_LOCAL_MODEL, ModelSpec

CONTEXT_TOKENS = 4096
SILENCE_SECONDS = 900
"""A CPU can take minutes to read a long prompt."""
SMALL_MODEL_TEMPERATURE = 0.3
SMALL_MODEL_MAX_TOKENS = 1024
"""SmolLM2 wanders at llama.cpp's usual temperature, and can repeat itself without end."""


@dataclass(frozen=True, slots=True)
class _Server:
    child: Child
    slots: list[RemoteModel]


class LocalModel:
    def __init__(self, spec: ModelSpec, folder: Path) -> None:
        self._spec = spec
        self._weights = Weights(spec, folder)
        self._connections = Connections(10, SILENCE_SECONDS, use_proxies=False)
        self._slots = Slots()
        self._server: _Server | None = None
        self._starting: asyncio.Task[_Server] | None = None

    @property
    def name(self) -> str:
        return str(self._spec)

    @property
    def context_tokens(self) -> int:
        return self._spec.context_tokens or CONTEXT_TOKENS

    async def prepare(self) -> None:
        """Its window is ours to choose, so there is nothing to learn."""

    async def warm(self) -> None:
        self._require_engine()
        self._weights.begin()
        await self._connections.dialect(self._as_remote("http://127.0.0.1", key="", slot=0))

    async def list_models(self) -> list[str]:
        return sorted({DEFAULT_LOCAL_MODEL, self._spec.name})

    async def aclose(self) -> None:
        await self._weights.aclose()
        if self._starting:
            self._starting.cancel()
            await asyncio.gather(self._starting, return_exceptions=True)
        if self._server:
            await self._server.child.end()
        await self._connections.aclose()

    async def stream(self, request: Request) -> AsyncGenerator[Chunk, None]:
        self._require_engine()
        lost = [losses.local_tools()] if request.tools else []
        lost += [losses.images(self._spec)] if fitting.has_images(request) else []
        lost += [losses.result_images(self._spec)] if has_result_images(request) else []
        request = self._fitted(request)
        async with aclosing(self._weights.wait()) as notices:
            async for notice in notices:
                yield notice
        if self._slots.must_wait(request):
            yield Notice("Waiting for the local model, which is answering in other threads.")
        async with self._slots.take(request) as slot:
            if (server := self._server) is None or not server.child.is_alive:
                yield Notice("Starting the local model.")
                server = await self._started()
            for loss in lost:
                yield loss
            try:
                async with aclosing(server.slots[slot].stream(request)) as chunks:
                    async for chunk in chunks:
                        if isinstance(chunk, Notice) and not server.child.is_alive:
                            raise _stopped()
                        yield chunk
            except ContextExceededError:
                raise ContextExceededError(f"The conversation is too long for {self.name}.") from None
            except ModelError as error:
                if error.code in ("model_cut_off", "model_unreachable") and await server.child.has_ended():
                    raise _stopped() from None
                raise

    def _require_engine(self) -> None:
        if not extras.LOCAL.is_installed:
            raise ModelError(
                "model_error", f"{extras.LOCAL.advice}. Or set {self._spec.name_hint} to a hosted model."
            )

    def _fitted(self, request: Request) -> Request:
        if fitting.asks_about_an_image(request):
            raise wording.no_images(self._spec)
        request = fitting.with_alternating_roles(fitting.without_images(fitting.without_tools(request)))
        if schema := request.options.get("schema"):
            simpler = answer_formats.without_repetitions(schema)
            request = replace(request, options={**request.options, "schema": simpler})
        if not CONVERTIBLE.fullmatch(self._spec.name):
            return request
        return replace(
            request,
            temperature=SMALL_MODEL_TEMPERATURE if request.temperature is None else request.temperature,
            max_tokens=request.max_tokens or SMALL_MODEL_MAX_TOKENS,
        )

    async def _started(self) -> _Server:
        if self._server and self._server.child.is_alive:
            return self._server
        if self._starting is None or self._starting.done():
            self._starting = asyncio.create_task(self._start())
        return await asyncio.shield(self._starting)

    async def _start(self) -> _Server:
        if self._server:
            await self._server.child.end()
        key, path = secrets.token_urlsafe(32), self._weights.path
        child = await Child.start(
            "serve", path=str(path), key=key, slots=SLOT_COUNT, context_tokens=self.context_tokens
        )
        report = None
        try:
            report = await child.next_report()
        finally:
            if report is None:
                await child.end()
        if report is None:
            raise ModelError(
                "model_error",
                f"The local model could not start. Check that {path.name} is a whole GGUF file and fits in "
                f"memory, or set {self._spec.name_hint} to another model. Details: {child.last_words}",
            )
        specs = [self._as_remote(report["address"], key, slot) for slot in range(SLOT_COUNT)]
        self._server = _Server(child, [RemoteModel(spec, self._connections) for spec in specs])
        return self._server

    def _as_remote(self, address: str, key: str, slot: int) -> ModelSpec:
        return ModelSpec(
            "openai",
            "local",
            f"{address}/v1",
            key,
            self.context_tokens,
            extra_body={"id_slot": slot},
            silence_hint="",
        )


def _stopped() -> ModelError:
    return ModelError(
        "model_cut_off",
        "The local model stopped, perhaps for lack of memory. The next prompt starts it again.",
    )
