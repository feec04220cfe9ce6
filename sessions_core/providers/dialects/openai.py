"""Chat Completions, as OpenAI and the many servers that imitate it speak it."""

import base64
import json
from collections.abc import AsyncGenerator, Iterator, Set
from typing import Any, Literal

import httpx2
import openai

from sessions_core.model import Delta, Finish, Request, Usage, UserSays
from sessions_core.parts import ToolCallPart
from sessions_core.providers.calls import arguments_of, new_call
from sessions_core.providers.dialect import Feature
from sessions_core.providers.events import DONE, Event, EventReader
from sessions_core.providers.faults import Fault
from sessions_core.providers.spec import ModelSpec

_REASONS: dict[str, Literal["max_tokens", "refusal"]] = {"length": "max_tokens", "content_filter": "refusal"}
_WINDOW_FIELDS = ("max_model_len", "context_length", "context_window", "max_context_length", "n_ctx")

open_pool = openai.DefaultAioHttpClient


class ChatCompletions:
    def __init__(self, spec: ModelSpec, pool: httpx2.AsyncClient) -> None:
        self._spec = spec
        client = openai.AsyncOpenAI(
            # Both are always given, or the SDK would take another server's from the environment.
            api_key=spec.api_key or "unused",
            base_url=spec.base_url or "https://api.openai.com/v1",
            http_client=pool,
            timeout=pool.timeout,
            max_retries=0,
        )
        self._headers = {} if spec.api_key else {"Authorization": openai.omit}
        self._completions = client.chat.completions.with_streaming_response
        self._models = client.models.with_raw_response

    async def attempt(self, request: Request, refused: Set[Feature]) -> AsyncGenerator[Delta | Finish, None]:
        reader, answer = EventReader(), _Answer()
        # As `extra_body` a long history skips the SDK's slow walk over typed parameters.
        async with self._completions.create(
            model=self._spec.name,
            messages=[],
            stream=True,
            extra_body=self._body(request, refused),
            extra_headers=self._headers,
        ) as response:
            async for data in response.http_response.aiter_bytes():
                for event in reader.feed(data):
                    for delta in answer.read(event):
                        yield delta
                if answer.closed:
                    break
        for event in reader.end():
            for delta in answer.read(event):
                yield delta
        if answer.closed or answer.reason:
            yield answer.finish()

    async def describe(self) -> int | None:
        if self._spec.context_tokens or not self._spec.base_url:
            return None
        for model in await self._listing():
            if model["id"] == self._spec.name:
                facts = {**(model.get("meta") or {}), **model}
                return next((facts[key] for key in _WINDOW_FIELDS if isinstance(facts.get(key), int)), None)
        return None

    async def list_models(self) -> list[str]:
        return [str(model["id"]) for model in await self._listing()]

    async def _listing(self) -> list[dict[str, Any]]:
        body = (await self._models.list(extra_headers=self._headers)).http_response.json()
        return body if isinstance(body, list) else body["data"] or []

    def _body(self, request: Request, refused: Set[Feature]) -> dict[str, Any]:
        body: dict[str, Any] = {"messages": list(_messages(request)), **self._spec.extra_body}
        if "stream_options" not in refused:
            body["stream_options"] = {"include_usage": True}
        if request.temperature is not None:
            body["temperature"] = request.temperature
        if request.max_tokens is not None:
            takes_old_name = self._spec.base_url and "max_tokens" not in refused
            body["max_tokens" if takes_old_name else "max_completion_tokens"] = request.max_tokens
        if request.tools:
            functions = (
                {"name": tool.name, "description": tool.description, "parameters": dict(tool.parameters)}
                for tool in request.tools
            )
            body["tools"] = [{"type": "function", "function": function} for function in functions]
        return body


connect = ChatCompletions


def _messages(request: Request) -> Iterator[dict[str, Any]]:
    if request.system:
        yield {"role": "system", "content": request.system}
    for said in request.conversation:
        if isinstance(said, UserSays):
            yield {"role": "user", "content": _with_images(said) if said.images else said.text}
        elif said.calls:
            yield {"role": "assistant", "content": said.text, "tool_calls": [_call(c) for c in said.calls]}
            for result in said.results:
                yield {"role": "tool", "tool_call_id": result["id"], "content": result["content"]}
        elif said.text.strip():
            yield {"role": "assistant", "content": said.text}


def _with_images(said: UserSays) -> list[dict[str, Any]]:
    urls = (f"data:{i.media_type};base64,{base64.b64encode(i.data).decode()}" for i in said.images)
    images = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    return [{"type": "text", "text": said.text}, *images] if said.text else images


def _call(call: ToolCallPart) -> dict[str, Any]:
    function = {"name": call["name"], "arguments": call["arguments"] if arguments_of(call) else "{}"}
    return {"id": call["id"], "type": "function", "function": function}


class _Answer:
    """A finish reason doesn't end the stream: some servers put one on every chunk."""

    def __init__(self) -> None:
        self.closed = False
        self.reason = ""
        self._declined = False
        self._usage = Usage()
        self._calls: list[ToolCallPart] = []
        self._by_index: dict[int, ToolCallPart] = {}

    def read(self, event: Event) -> Iterator[Delta]:
        if event is DONE or self.closed:
            self.closed = True
            return
        if error := event.get("error"):
            raise Fault.reported(error)
        if usage := event.get("usage"):
            self._usage = Usage(usage.get("prompt_tokens") or 0, usage.get("completion_tokens") or 0)
        if not (choices := event.get("choices")):
            if event.get("object") == "error":
                raise Fault.reported(event)
            return
        choice = choices[0]
        if delta := choice.get("delta") or choice.get("message"):
            if isinstance(thought := delta.get("reasoning_content") or delta.get("reasoning"), str):
                yield Delta("reasoning", thought)
            if isinstance(content := delta.get("content"), str):
                yield Delta("text", content)
            elif content:
                yield from _typed_content(content)
            if refusal := delta.get("refusal"):
                self._declined = True
                yield Delta("text", refusal)
            for fragment in delta.get("tool_calls") or ():
                self._add(fragment)
        if reason := choice.get("finish_reason"):
            if reason == "error":
                raise Fault.reported(choice.get("error") or "")
            self.reason = reason

    def finish(self) -> Finish:
        reason = "content_filter" if self._declined else self.reason
        return Finish(_REASONS.get(reason, "end_turn"), self._calls, self._usage)

    def _add(self, fragment: dict[str, Any]) -> None:
        function = fragment.get("function") or {}
        id, index, name = str(fragment.get("id") or ""), fragment.get("index"), function.get("name") or ""
        if (call := self._continued(id, index, name)) is None:
            self._calls.append(call := new_call(id, name))
        if index is not None:
            self._by_index[index] = call
        call["id"], call["name"] = call["id"] or id, call["name"] or name
        if arguments := function.get("arguments"):
            call["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)

    def _continued(self, id: str, index: int | None, name: str) -> ToolCallPart | None:
        """The call that a fragment belongs to. Some servers give no index, and some give every call 0."""
        if index is not None:
            call = self._by_index.get(index)
            return None if call and name and id and call["id"] not in ("", id) else call
        if id:
            return next((call for call in self._calls if call["id"] == id), None)
        return self._calls[-1] if self._calls and not name else None


def _typed_content(blocks: list[dict[str, Any]]) -> Iterator[Delta]:
    """Mistral's reasoning models send a list of blocks where others send a string."""
    for block in blocks:
        for thought in block.get("thinking") or ():
            yield Delta("reasoning", thought.get("text") or "")
        yield Delta("text", block.get("text") or "")
