"""Google's Gemini API."""

import base64
import json
import re
from collections.abc import AsyncGenerator, Iterator, Set
from contextlib import aclosing
from typing import Any

import httpx2
from google import genai
from google.genai import types

from sessions_core.model import AssistantSays, Delta, Finish, Request, Usage, UserSays
from sessions_core.options import ANY_OBJECT, ToolChoice, picked
from sessions_core.parts import ToolCallPart
from sessions_core.providers import answer_formats, fitting
from sessions_core.providers.calls import UNSIGNED, arguments_of, new_call, sign, signature_of
from sessions_core.providers.dialect import Piece
from sessions_core.providers.events import Event, EventReader
from sessions_core.providers.faults import Fault, Kind
from sessions_core.providers.pacing import pause_after
from sessions_core.providers.refusals import Refusal
from sessions_core.providers.spec import ModelSpec

_REFUSALS = {
    "SAFETY",
    "RECITATION",
    "BLOCKLIST",
    "PROHIBITED_CONTENT",
    "SPII",
    "IMAGE_SAFETY",
    "LANGUAGE",
    "MODEL_ARMOR",
}
_BAD_CALLS = {"MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL"}
_EARLY = re.compile(r"gemini-[12]\.")
"""These take no images in results, no format beside tools, and a budget in place of a level of thinking."""
_BUDGETS = {"none": 0, "minimal": 512, "low": 1024, "medium": 8192}
_HIGHEST_BUDGET = 24_576
_MODES = {"auto": "AUTO", "none": "NONE", "required": "ANY"}


class _Opened(Exception):
    def __init__(self, response: httpx2.Response) -> None:
        self.opened = response


class _Sender(httpx2.AsyncClient):
    """Sends the SDK's requests through the pool, and hands a streamed response to us instead of to the SDK.

    The SDK has no raw mode, and closing its own stream leaves the request open, so Stop would not stop it.
    """

    def __init__(self, pool: httpx2.AsyncClient, query: dict[str, str]) -> None:
        super().__init__(transport=httpx2.AsyncBaseTransport(), trust_env=False)
        self._pool = pool
        self._query = query

    async def send(self, request: httpx2.Request, *, stream: bool = False, **options: Any) -> httpx2.Response:
        # The SDK replaces the pool's time-outs with none.
        request.extensions["timeout"] = self._pool.timeout.as_dict()
        request.url = request.url.copy_merge_params(self._query)
        try:
            response = await self._pool.send(request, stream=stream, **options)
        except httpx2.ConnectTimeout as error:
            raise Fault("connect_timeout") from error
        if not response.is_success:
            async with aclosing(response):
                await response.aread()
            response.raise_for_status()
        if stream:
            raise _Opened(response)
        return response


open_pool = httpx2.AsyncClient


class GenerateContent:
    def __init__(self, spec: ModelSpec, pool: httpx2.AsyncClient) -> None:
        self._name = spec.name
        address, _, version = spec.address.rpartition("/")
        if not re.fullmatch(r"v1(alpha|beta)?", version):
            # The SDK's own default, v1, knows neither previews nor names that end in -latest.
            address, version = spec.address, "v1beta"
        options = types.HttpOptions(
            base_url=address or "https://generativelanguage.googleapis.com",
            api_version=version,
            httpx_async_client=_Sender(pool, spec.query),
        )
        # Everything is given, or the SDK would take another server's settings from the environment.
        self._client = genai.Client(vertexai=False, api_key=spec.api_key or "unused", http_options=options)
        self._models = self._client.aio.models

    async def attempt(self, request: Request, refused: Set[Refusal]) -> AsyncGenerator[Piece, None]:
        reader, answer = EventReader(), _Answer()
        async with aclosing(await self._open(request, refused)) as response:
            async for data in response.aiter_bytes():
                for event in reader.feed(data):
                    for delta in answer.read(event):
                        yield delta
                await pause_after(data)
        for event in reader.end():
            for delta in answer.read(event):
                yield delta
        if answer.reason:
            yield answer.finish()

    async def describe(self) -> int | None:
        return (await self._models.get(model=self._name)).input_token_limit

    async def list_models(self) -> list[str]:
        return [
            model.name.removeprefix("models/")
            async for model in await self._models.list(config={"page_size": 1000})
            if model.name and "generateContent" in (model.supported_actions or ())
        ]

    async def _open(self, request: Request, refused: Set[Refusal]) -> httpx2.Response:
        if is_early := bool(_EARLY.search(self._name)):
            request = fitting.with_result_images_apart(request)
        messages = fitting.alternating_blocks(_messages(request))
        contents: list[Any] = [types.Content(role=role, parts=parts) for role, parts in messages]
        try:
            await anext(
                await self._models.generate_content_stream(
                    model=self._name, contents=contents, config=_config(request, refused, is_early)
                )
            )
        except _Opened as handed:
            return handed.opened
        raise Fault("garbled", "The SDK did not use the connection pool that it was given.")


connect = GenerateContent


def _config(request: Request, refused: Set[Refusal], is_early: bool) -> types.GenerateContentConfig:
    functions = [
        types.FunctionDeclaration(
            name=tool.name, description=tool.description, parameters_json_schema=dict(tool.parameters)
        )
        for tool in request.tools
    ]
    options = request.options
    return types.GenerateContentConfig(
        system_instruction=request.system or None,
        temperature=request.temperature,
        max_output_tokens=request.max_tokens,
        tools=[types.Tool(function_declarations=functions)] if functions else None,
        thinking_config=_thinking(request, refused, is_early),
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        tool_config=_tool_config(options["tool_choice"]) if "tool_choice" in options else None,
        stop_sequences=options.get("stop"),
        **picked(options, "top_p", "seed", "presence_penalty", "frequency_penalty"),
        **_format(request, is_early),
    )


def _thinking(request: Request, refused: Set[Refusal], is_early: bool) -> types.ThinkingConfig | None:
    fields: dict[str, Any] = {}
    effort = request.options.get("reasoning_effort")
    if not request.background and "thinking" not in refused and effort != "none":
        fields["include_thoughts"] = True
    if effort and (is_early or effort == "none"):
        fields["thinking_budget"] = _BUDGETS.get(effort, _HIGHEST_BUDGET)
    elif effort:
        fields["thinking_level"] = "XHIGH" if effort == "max" else effort.upper()
    return types.ThinkingConfig(**fields) if fields else None


def _tool_config(choice: ToolChoice) -> types.ToolConfig:
    mode, names = (_MODES[choice], None) if isinstance(choice, str) else ("ANY", [choice["name"]])
    calling = types.FunctionCallingConfig(
        mode=types.FunctionCallingConfigMode(mode), allowed_function_names=names
    )
    return types.ToolConfig(function_calling_config=calling)


def _format(request: Request, is_early: bool) -> dict[str, Any]:
    if not (schema := answer_formats.wanted(request, beside_tools=not is_early)):
        return {}
    is_enforced = schema != ANY_OBJECT and answer_formats.suits_gemini(schema)
    return {"response_mime_type": "application/json", "response_json_schema": schema if is_enforced else None}


def _messages(request: Request) -> Iterator[tuple[str, list[types.Part]]]:
    for said in request.conversation:
        text = [types.Part(text=said.text)] if said.text.strip() else []
        if isinstance(said, UserSays):
            images = [types.Part.from_bytes(data=i.data, mime_type=i.media_type) for i in said.images]
            yield "user", [*images, *text]
        else:
            yield "model", [*text, *(_call(call, call is said.calls[0]) for call in said.calls)]
            yield "user", list(_results(said))


def _call(call: ToolCallPart, is_first: bool) -> types.Part:
    """Gemini signs the first call of a step, and refuses one that has no signature."""
    signature = base64.urlsafe_b64decode(signature_of(call, "gemini"))
    return types.Part(
        function_call=types.FunctionCall(id=call["id"], name=call["name"], args=arguments_of(call)),
        thought_signature=signature or (UNSIGNED.encode() if is_first else None),
    )


def _results(said: AssistantSays) -> Iterator[types.Part]:
    for result in said.results:
        outcome = {"error" if result["is_error"] else "output": result["content"]}
        images = [
            types.FunctionResponsePart.from_bytes(data=image.data, mime_type=image.media_type)
            for image in said.images_of(result)
        ]
        response = types.FunctionResponse(
            id=result["id"], name=result["name"], response=outcome, parts=images or None
        )
        yield types.Part(function_response=response)


class _Answer:
    def __init__(self) -> None:
        self.reason = ""
        self._usage = Usage()
        self._calls: list[ToolCallPart] = []

    def read(self, event: Event) -> Iterator[Delta]:
        if error := event.get("error"):
            raise Fault.reported(error)
        if counts := event.get("usageMetadata"):
            written = counts.get("candidatesTokenCount", 0) + counts.get("thoughtsTokenCount", 0)
            cached = counts.get("cachedContentTokenCount", 0)
            self._usage = Usage(counts.get("promptTokenCount", 0), written, cached)
        if (event.get("promptFeedback") or {}).get("blockReason"):
            self.reason = "SAFETY"
        for candidate in (event.get("candidates") or ())[:1]:
            for part in (candidate.get("content") or {}).get("parts") or ():
                if text := part.get("text"):
                    yield Delta("reasoning" if part.get("thought") else "text", text)
                if function := part.get("functionCall"):
                    self._add_call(function, part.get("thoughtSignature"))
            self.reason = candidate.get("finishReason") or self.reason

    def finish(self) -> Finish:
        if self.reason in _REFUSALS:
            return Finish("refusal", usage=self._usage)
        if self.reason not in ("STOP", "MAX_TOKENS"):
            kind: Kind = "malformed_call" if self.reason in _BAD_CALLS else "reported"
            raise Fault(kind, f"It stopped with {self.reason}.")
        return Finish("end_turn" if self.reason == "STOP" else "max_tokens", self._calls, self._usage)

    def _add_call(self, function: dict[str, Any], signature: str | None) -> None:
        arguments = json.dumps(function.get("args") or {}, ensure_ascii=False)
        self._calls.append(call := new_call(function.get("id") or "", function.get("name") or "", arguments))
        if signature:
            sign(call, "gemini", signature)
