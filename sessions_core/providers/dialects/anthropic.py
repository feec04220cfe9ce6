"""Anthropic's Messages API."""

import base64
import json
import re
from collections.abc import AsyncGenerator, Iterator, Set
from contextlib import aclosing
from typing import Any, Literal, cast

import anthropic
import httpx2

from sessions_core.model import AssistantSays, Delta, Finish, Image, Request, Usage, UserSays
from sessions_core.options import Options, forces_a_call, picked
from sessions_core.parts import ToolCallPart, ToolResultPart
from sessions_core.providers import answer_formats, fitting, losses
from sessions_core.providers.bodies import encoded
from sessions_core.providers.calls import arguments_of, new_call, sign, signature_of
from sessions_core.providers.dialect import Piece
from sessions_core.providers.events import Event, EventReader
from sessions_core.providers.faults import Fault
from sessions_core.providers.pacing import pause_after
from sessions_core.providers.refusals import Refusal
from sessions_core.providers.spec import ModelSpec

Block = dict[str, Any]

# The API demands a limit, and counts it against the window. This one is used unless the model tells its own.
MAX_TOKENS = 4096
HIGHEST_MAX_TOKENS = 32_000

_REASONS: dict[str, Literal["max_tokens", "refusal"]] = {
    "max_tokens": "max_tokens",
    "model_context_window_exceeded": "max_tokens",
    "refusal": "refusal",
}
_CHOICES = {"auto": "auto", "none": "none", "required": "any"}
_INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")

open_pool = anthropic.DefaultAioHttpClient


class Messages:
    def __init__(self, spec: ModelSpec, pool: httpx2.AsyncClient) -> None:
        self._spec = spec
        client = anthropic.AsyncAnthropic(
            # Both are always given, or the SDK would take another server's from the environment.
            api_key=spec.api_key or "unused",
            base_url=spec.address.removesuffix("/v1") or "https://api.anthropic.com",
            default_query=spec.query,
            http_client=pool,
            timeout=pool.timeout,
            max_retries=0,
        )
        self._client = client
        self._models = client.models
        self._max_tokens = MAX_TOKENS
        self._thinks = False

    async def attempt(self, request: Request, refused: Set[Refusal]) -> AsyncGenerator[Piece, None]:
        if (request.temperature or 0) > 1:
            yield losses.high_temperature(self._spec)
        if "caching" in refused:
            yield losses.caching(self._spec)
        if self._thinks and request.temperature is not None:
            yield losses.thinking(self._spec)
        reader, answer = EventReader(), _Answer()
        async with aclosing(await self._open(request, refused)) as response:
            async for data in response.aiter_bytes():
                for event in reader.feed(data):
                    if delta := answer.read(event):
                        yield delta
                if answer.closed:
                    break
                await pause_after(data)
        for event in reader.end():
            if delta := answer.read(event):
                yield delta
        if answer.closed or answer.reason:
            yield answer.finish()

    async def describe(self) -> int | None:
        model = await self._models.retrieve(self._spec.name)
        self._max_tokens = min(model.max_tokens or MAX_TOKENS, HIGHEST_MAX_TOKENS)
        if model.capabilities and model.capabilities.thinking:
            self._thinks = model.capabilities.thinking.types.adaptive.supported
        return model.max_input_tokens

    async def list_models(self) -> list[str]:
        return [model.id async for model in self._models.list(limit=1000)]

    async def _open(self, request: Request, refused: Set[Refusal]) -> httpx2.Response:
        """The SDK's typed method would walk its parameters, and encode the whole history at once."""
        body = {
            "model": self._spec.name,
            "max_tokens": request.max_tokens or self._max_tokens,
            "stream": True,
            **self._body(request, refused),
        }
        response = await self._client.post(
            "/v1/messages",
            cast_to=httpx2.Response,
            content=await encoded(body, "messages"),
            stream=True,
            stream_cls=anthropic.AsyncStream,
        )
        return cast(httpx2.Response, response)

    def _body(self, request: Request, refused: Set[Refusal]) -> dict[str, Any]:
        if not request.tools:
            # The API refuses a history of calls in a request that defines no tools.
            request = fitting.without_tools(request)
        messages = fitting.alternating_blocks(_messages(request))
        body: dict[str, Any] = {"messages": [{"role": role, "content": blocks} for role, blocks in messages]}
        # The first mark follows the end of the conversation. The second lets new threads share their start.
        cached = (
            {} if request.background or "caching" in refused else {"cache_control": {"type": "ephemeral"}}
        )
        body |= cached
        if request.system:
            body["system"] = [{"type": "text", "text": request.system, **cached}]
        if request.temperature is not None:
            # Thinking allows no temperature of one's own.
            body["temperature"] = min(request.temperature, 1)
        elif self._thinks and _may_think(request) and "thinking" not in refused:
            # Unless they are asked for a summary, current models send their thinking empty.
            body["thinking"] = {"type": "adaptive", "display": "summarized"}
        if request.tools:
            body["tools"] = [
                {"name": tool.name, "description": tool.description, "input_schema": dict(tool.parameters)}
                for tool in request.tools
            ]
        return body | _options(request)


connect = Messages


def _may_think(request: Request) -> bool:
    """Thinking allows neither a `top_p` of one's own nor a forced call."""
    return not (request.background or "top_p" in request.options or forces_a_call(request.options))


def _options(request: Request) -> dict[str, Any]:
    options, output = request.options, dict[str, Any]()
    fields = picked(options, "top_p")
    if stop := options.get("stop"):
        fields["stop_sequences"] = stop
    if picked(options, "tool_choice", "parallel_tool_calls"):
        fields["tool_choice"] = _tool_choice(options)
    if (effort := options.get("reasoning_effort")) == "none":
        fields["thinking"] = {"type": "disabled"}
    elif effort:
        output["effort"] = "low" if effort == "minimal" else effort
    schema = answer_formats.wanted(request, beside_tools=True)
    if schema and answer_formats.suits_anthropic(schema):
        output["format"] = {"type": "json_schema", "schema": schema}
    return fields | ({"output_config": output} if output else {})


def _tool_choice(options: Options) -> Block:
    choice = options.get("tool_choice", "auto")
    block: Block = {"type": _CHOICES[choice]} if isinstance(choice, str) else {"type": "tool", **choice}
    if choice != "none" and options.get("parallel_tool_calls") is False:
        block["disable_parallel_tool_use"] = True
    return block


def _messages(request: Request) -> Iterator[tuple[str, list[Block]]]:
    for said in request.conversation:
        if isinstance(said, UserSays):
            yield "user", [*map(_image, said.images), *_text(said.text)]
        else:
            yield "assistant", _step(said)
            yield "user", [_result(said, result) for result in said.results]


def _result(said: AssistantSays, result: ToolResultPart) -> Block:
    images = [block for image in said.images_of(result) for block in (*_text(image.label), _image(image))]
    return {
        "type": "tool_result",
        "tool_use_id": _id(result["id"]),
        "content": [*_text(result["content"]), *images] if images else result["content"],
        "is_error": result["is_error"],
    }


def _image(image: Image) -> Block:
    data = base64.b64encode(image.data).decode()
    return {"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": data}}


def _step(said: AssistantSays) -> list[Block]:
    thoughts = [block for call in said.calls for block in json.loads(signature_of(call, "anthropic") or "[]")]
    uses = [
        {"type": "tool_use", "id": _id(call["id"]), "name": call["name"], "input": arguments_of(call)}
        for call in said.calls
    ]
    return [*thoughts, *_text(said.text), *uses]


def _text(text: str) -> list[Block]:
    return [{"type": "text", "text": text}] if text.strip() else []


def _id(call_id: str) -> str:
    """Another provider may have made the id, with characters that this one refuses."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", call_id)


class _Answer:
    def __init__(self) -> None:
        self.closed = False
        self.reason = ""
        self._counts: dict[str, int] = {}
        self._calls: list[ToolCallPart] = []
        self._thoughts: list[Block] = []
        self._block: Block = {}

    def read(self, event: Event) -> Delta | None:
        match event.get("type"):
            case "content_block_delta":
                return self._extend(event["delta"])
            case "content_block_start":
                return self._begin(event["content_block"])
            case "message_start":
                self._count(event["message"])
            case "message_delta":
                self._count(event)
                self.reason = event["delta"].get("stop_reason") or self.reason
            case "message_stop":
                self.closed = True
            case _ if "error" in event:
                raise Fault.reported(event["error"])
        return None

    def finish(self) -> Finish:
        if self._calls and self._thoughts:
            # The thinking that led to the calls has to go back with them, unchanged.
            sign(self._calls[0], "anthropic", json.dumps(self._thoughts))
        fresh, written, read = (self._counts.get(name, 0) for name in _INPUT_COUNTS)
        usage = Usage(fresh + written + read, self._counts.get("output_tokens", 0), read, written)
        return Finish(_REASONS.get(self.reason, "end_turn"), self._calls, usage)

    def _begin(self, block: Block) -> Delta | None:
        self._block = block
        match block["type"]:
            case "text" if block.get("text"):
                return Delta("text", block["text"])
            case "tool_use":
                self._calls.append(new_call(block.get("id") or "", block["name"]))
            case "thinking" | "redacted_thinking":
                self._thoughts.append(block)
        return None

    def _extend(self, delta: Block) -> Delta | None:
        match delta.get("type"):
            case "text_delta":
                return Delta("text", delta["text"])
            case "thinking_delta":
                self._block["thinking"] = self._block.get("thinking", "") + delta["thinking"]
                return Delta("reasoning", delta["thinking"])
            case "signature_delta":
                self._block["signature"] = self._block.get("signature", "") + delta["signature"]
            case "input_json_delta" if self._block.get("type") == "tool_use":
                self._calls[-1]["arguments"] += delta["partial_json"]
        return None

    def _count(self, holder: Event) -> None:
        self._counts |= {name: n for name, n in (holder.get("usage") or {}).items() if isinstance(n, int)}
