"""Chat Completions, as the many servers that imitate OpenAI speak it."""

import json
from collections.abc import AsyncGenerator, Iterator, Set
from contextlib import aclosing
from typing import Any, Literal

import openai

from sessions_core.model import Delta, Finish, Request, Usage, UserSays
from sessions_core.options import ANY_OBJECT, picked
from sessions_core.parts import ToolCallPart
from sessions_core.providers import answer_formats, fitting
from sessions_core.providers.calls import UNSIGNED, arguments_of, new_call, sign, signature_of
from sessions_core.providers.dialect import Piece
from sessions_core.providers.dialects.openai_client import OpenAIClient, data_url, usage_of
from sessions_core.providers.events import DONE, Event, EventReader
from sessions_core.providers.faults import Fault
from sessions_core.providers.pacing import pause_after
from sessions_core.providers.refusals import Refusal

_REASONS: dict[str, Literal["max_tokens", "refusal"]] = {"length": "max_tokens", "content_filter": "refusal"}
_AS_THEY_ARE = (
    "top_p",
    "stop",
    "seed",
    "presence_penalty",
    "frequency_penalty",
    "reasoning_effort",
    "parallel_tool_calls",
)
_GROWING = {"reasoning.text": "text", "reasoning.summary": "summary"}

open_pool = openai.DefaultAioHttpClient


class ChatCompletions(OpenAIClient):
    async def attempt(self, request: Request, refused: Set[Refusal]) -> AsyncGenerator[Piece, None]:
        reader, answer = EventReader(), _Answer()
        body = self._body(request, refused)
        async with aclosing(await self._open("/chat/completions", body, "messages")) as response:
            async for data in response.aiter_bytes():
                for event in reader.feed(data):
                    for delta in answer.read(event):
                        yield delta
                if answer.closed:
                    break
                await pause_after(data)
        for event in reader.end():
            for delta in answer.read(event):
                yield delta
        if answer.closed or answer.reason:
            yield answer.finish(self._signer)

    def _body(self, request: Request, refused: Set[Refusal]) -> dict[str, Any]:
        request = fitting.with_result_images_apart(request, alternating="repeated_roles" in refused)
        body: dict[str, Any] = {
            "messages": list(_messages(request, self._signer, refused)),
            **self._spec.extra_body,
        }
        if "stream_options" not in refused:
            body["stream_options"] = {"include_usage": True}
        if request.temperature is not None:
            body["temperature"] = request.temperature
        if request.max_tokens is not None:
            body["max_completion_tokens" if "max_tokens" in refused else "max_tokens"] = request.max_tokens
        if request.tools:
            functions = (
                {"name": tool.name, "description": tool.description, "parameters": dict(tool.parameters)}
                for tool in request.tools
            )
            body["tools"] = [{"type": "function", "function": function} for function in functions]
        return body | _options(request)


connect = ChatCompletions


def _options(request: Request) -> dict[str, Any]:
    fields = picked(request.options, *_AS_THEY_ARE)
    if choice := request.options.get("tool_choice"):
        fields["tool_choice"] = (
            choice if isinstance(choice, str) else {"type": "function", "function": choice}
        )
    # Many servers hold the whole answer to the format, so that the model can't write a call.
    schema = answer_formats.wanted(request, beside_tools=False)
    if schema == ANY_OBJECT:
        fields["response_format"] = {"type": "json_object"}
    elif schema:
        fields["response_format"] = {"type": "json_schema", "json_schema": answer_formats.for_openai(schema)}
    return fields


def _messages(request: Request, signer: str, refused: Set[Refusal]) -> Iterator[dict[str, Any]]:
    # DeepSeek wants the field on every answer, also on those that another model wrote.
    answer = {"role": "assistant"} | ({"reasoning_content": ""} if "missing_reasoning" in refused else {})
    if request.system:
        yield {"role": "system", "content": request.system}
    for said in request.conversation:
        if isinstance(said, UserSays):
            yield {"role": "user", "content": _with_images(said) if said.images else said.text}
        elif said.calls:
            states = [json.loads(signature_of(call, signer) or "{}") for call in said.calls]
            calls = [
                _call(call) | state.get("call", {}) for call, state in zip(said.calls, states, strict=True)
            ]
            if "missing_signatures" in refused:
                calls[0].setdefault("extra_content", {"google": {"thought_signature": UNSIGNED}})
            yield {**answer, "content": said.text, "tool_calls": calls, **states[0].get("message", {})}
            for result in said.results:
                yield {"role": "tool", "tool_call_id": result["id"], "content": result["content"]}
        elif said.text.strip():
            yield {**answer, "content": said.text}


def _with_images(said: UserSays) -> list[dict[str, Any]]:
    images = [{"type": "image_url", "image_url": {"url": data_url(image)}} for image in said.images]
    return [{"type": "text", "text": said.text}, *images] if said.text else images


def _call(call: ToolCallPart) -> dict[str, Any]:
    function = {"name": call["name"], "arguments": call["arguments"] if arguments_of(call) else "{}"}
    return {"id": call["id"], "type": "function", "function": function}


class _Reasoning:
    """Gathers what a server wants back with the calls, under the field in which it came."""

    def __init__(self) -> None:
        self._texts: dict[str, list[str]] = {}
        self._details: list[dict[str, Any]] = []

    def add_text(self, field: str, text: str) -> None:
        self._texts.setdefault(field, []).append(text)

    def add_detail(self, detail: dict[str, Any]) -> None:
        """OpenRouter streams a text or a summary in pieces, and its signature last."""
        last, field = self._details[-1] if self._details else {}, _GROWING.get(detail.get("type", ""))
        if field and all(last.get(key) == detail.get(key) for key in ("type", "index")):
            grown = (last.get(field) or "") + (detail.get(field) or "")
            last |= {key: value for key, value in detail.items() if value} | {field: grown}
        else:
            self._details.append(detail)

    def fields(self) -> dict[str, Any]:
        if self._details:
            return {"reasoning_details": self._details}
        return {field: "".join(pieces) for field, pieces in self._texts.items()}


class _Answer:
    """A finish reason doesn't end the stream: some servers put one on every chunk."""

    def __init__(self) -> None:
        self.closed = False
        self.reason = ""
        self._declined = False
        self._usage = Usage()
        self._calls: list[ToolCallPart] = []
        self._by_index: dict[int, ToolCallPart] = {}
        self._reasoning = _Reasoning()

    def read(self, event: Event) -> Iterator[Delta]:
        if event is DONE or self.closed:
            self.closed = True
            return
        if error := event.get("error"):
            raise Fault.reported(error)
        if usage := event.get("usage"):
            self._usage = usage_of(usage, "prompt_tokens", "completion_tokens")
        if not (choices := event.get("choices")):
            if event.get("object") == "error":
                raise Fault.reported(event)
            return
        choice = choices[0]
        if delta := choice.get("delta") or choice.get("message"):
            if isinstance(thought := delta.get("reasoning_content") or delta.get("reasoning"), str):
                self._reasoning.add_text(
                    "reasoning_content" if delta.get("reasoning_content") else "reasoning", thought
                )
                yield Delta("reasoning", thought)
            for detail in delta.get("reasoning_details") or ():
                self._reasoning.add_detail(detail)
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
            if "MALFORMED_FUNCTION_CALL" in f"{reason} {choice.get('native_finish_reason')}".upper():
                raise Fault("malformed_call")
            if reason == "error":
                raise Fault.reported(choice.get("error") or "")
            self.reason = reason

    def finish(self, signer: str) -> Finish:
        reasoning = self._reasoning.fields()
        for call in self._calls:
            state = {"call": {"extra_content": json.loads(extra)}} if (extra := call.get("signature")) else {}
            if reasoning and call is self._calls[0]:
                state["message"] = reasoning
            if state:
                sign(call, signer, json.dumps(state))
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
        if extra := fragment.get("extra_content"):
            call["signature"] = json.dumps(extra)  # Gemini's. `finish` signs it.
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
