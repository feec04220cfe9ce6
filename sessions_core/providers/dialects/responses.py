"""OpenAI's Responses API. Nothing is kept at the server: each request carries the whole conversation."""

import json
from collections.abc import AsyncGenerator, Iterator, Set
from contextlib import aclosing
from typing import Any

import openai

from sessions_core.model import AssistantSays, Delta, Finish, Image, Request, UserSays
from sessions_core.options import picked
from sessions_core.parts import DeltaKind, ToolCallPart
from sessions_core.providers import answer_formats, losses
from sessions_core.providers.calls import arguments_of, new_call, sign, signature_of
from sessions_core.providers.dialect import Piece
from sessions_core.providers.dialects.openai_client import OpenAIClient, data_url, usage_of
from sessions_core.providers.events import Event, EventReader
from sessions_core.providers.faults import Fault
from sessions_core.providers.pacing import pause_after
from sessions_core.providers.refusals import Refusal

Item = dict[str, Any]

FEWEST_MAX_TOKENS = 16

_DELTAS: dict[str, DeltaKind] = {
    "response.output_text.delta": "text",
    "response.refusal.delta": "text",
    "response.reasoning_summary_text.delta": "reasoning",
    "response.reasoning_text.delta": "reasoning",
}
_RETURNED_FIELDS = {
    "reasoning": ("type", "id", "summary", "content", "encrypted_content"),
    "message": ("type", "id", "role", "status", "phase"),
}

open_pool = openai.DefaultAioHttpClient


class Responses(OpenAIClient):
    async def attempt(self, request: Request, refused: Set[Refusal]) -> AsyncGenerator[Piece, None]:
        if "reasoning_summaries" in refused:
            yield losses.reasoning_summaries(self._spec)
        reader, answer = EventReader(), _Answer()
        body = {"store": False, **self._body(request, refused)}
        async with aclosing(await self._open("/responses", body, "input")) as response:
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
        if answer.closed:
            yield answer.finish(self._signer)

    def _body(self, request: Request, refused: Set[Refusal]) -> dict[str, Any]:
        body: dict[str, Any] = {"input": list(_items(request, self._signer)), **self._spec.extra_body}
        if request.system:
            body["instructions"] = request.system
        if request.temperature is not None:
            body["temperature"] = request.temperature
        if request.max_tokens is not None:
            body["max_output_tokens"] = max(request.max_tokens, FEWEST_MAX_TOKENS)
        if not request.background and "thinking" not in refused:
            body["include"] = ["reasoning.encrypted_content"]
            if "reasoning_summaries" not in refused:
                body["reasoning"] = {"summary": "auto"}
        if effort := request.options.get("reasoning_effort"):
            body["reasoning"] = {**body.get("reasoning", {}), "effort": effort}
        if request.tools:
            body["tools"] = [
                {
                    "type": "function",
                    "name": tool.name,
                    "description": tool.description,
                    "parameters": dict(tool.parameters),
                    # Strict is the default here, and would make every optional argument a required one.
                    "strict": False,
                }
                for tool in request.tools
            ]
        return body | _options(request)


connect = Responses


def _options(request: Request) -> dict[str, Any]:
    fields = picked(request.options, "top_p", "parallel_tool_calls")
    if choice := request.options.get("tool_choice"):
        fields["tool_choice"] = choice if isinstance(choice, str) else {"type": "function", **choice}
    schema = answer_formats.wanted(request, beside_tools=True)
    if schema and schema.get("type") == "object":
        fields["text"] = {"format": {"type": "json_schema", **answer_formats.for_openai(schema)}}
    return fields


def _items(request: Request, signer: str) -> Iterator[Item]:
    for said in request.conversation:
        if isinstance(said, UserSays):
            text = [_text(said.text)] if said.text or not said.images else []
            yield {"type": "message", "role": "user", "content": [*text, *map(_image, said.images)]}
        else:
            yield from _step(said, signer)


def _step(said: AssistantSays, signer: str) -> Iterator[Item]:
    """Reasoning is taken back only with the items that followed it, under their own ids."""
    states = [json.loads(signature_of(call, signer) or "{}") for call in said.calls]
    first = states[0] if states else {}
    yield from first.get("reasoning", ())
    if said.text.strip():
        content = [{"type": "output_text", "text": said.text, "annotations": []}]
        yield {"type": "message", "role": "assistant", **first.get("message", {}), "content": content}
    for call, state in zip(said.calls, states, strict=True):
        arguments = call["arguments"] if arguments_of(call) else "{}"
        item = {"type": "function_call", "call_id": call["id"], "name": call["name"], "arguments": arguments}
        yield item | state.get("call", {})
    for result in said.results:
        images = [item for image in said.images_of(result) for item in (_text(image.label), _image(image))]
        output = [_text(result["content"]), *images] if images else result["content"]
        yield {"type": "function_call_output", "call_id": result["id"], "output": output}


def _text(text: str) -> Item:
    return {"type": "input_text", "text": text}


def _image(image: Image) -> Item:
    return {"type": "input_image", "image_url": data_url(image), "detail": "auto"}


class _Answer:
    def __init__(self) -> None:
        self.closed = False
        self._response: Event = {}
        self._items: list[Item] = []
        self._kinds: set[DeltaKind] = set()
        self._declined = False

    def read(self, event: Event) -> Iterator[Delta]:
        name = event.get("type") or ""
        if kind := _DELTAS.get(name):
            self._kinds.add(kind)
            self._declined |= name == "response.refusal.delta"
            yield Delta(kind, event["delta"])
        elif name == "response.reasoning_summary_part.added" and "reasoning" in self._kinds:
            yield Delta("reasoning", "\n\n")
        elif name == "response.output_item.done":
            self._items.append(event["item"])
        elif name in ("response.completed", "response.incomplete", "response.failed"):
            yield from self._close(event["response"])
        elif name == "error" or event.get("error"):
            raise Fault.reported(event.get("error") or event)
        elif event.get("object") == "response":  # The server doesn't stream.
            yield from self._close(event)

    def finish(self, signer: str) -> Finish:
        usage = usage_of(self._response.get("usage") or {}, "input_tokens", "output_tokens")
        cause = (self._response.get("incomplete_details") or {}).get("reason")
        if self._declined or cause == "content_filter":
            return Finish("refusal", usage=usage)
        if self._response.get("status") == "incomplete":
            return Finish("max_tokens", usage=usage)
        return Finish("end_turn", list(self._calls(signer)), usage)

    def _close(self, response: Event) -> Iterator[Delta]:
        if response.get("error") or response.get("status") in ("failed", "cancelled"):
            raise Fault.reported(response.get("error") or "")
        self.closed, self._response = True, response
        self._items = self._items or response.get("output") or []
        if "text" not in self._kinds:
            for message in self._of_type("message"):
                yield from (Delta("text", part.get("text") or "") for part in message.get("content") or ())

    def _calls(self, signer: str) -> Iterator[ToolCallPart]:
        # With nothing stored at the server, reasoning that has only an id would not be found there.
        thoughts = [i for i in self._of_type("reasoning") if i.get("encrypted_content") or i.get("content")]
        for index, item in enumerate(self._of_type("function_call")):
            call = new_call(item.get("call_id") or "", item.get("name") or "", item.get("arguments") or "")
            state: dict[str, Any] = {"call": {"id": item["id"]}} if thoughts and item.get("id") else {}
            if index == 0 and thoughts:
                state["reasoning"] = [*map(_returned, thoughts)]
            if index == 0 and (messages := self._of_type("message")):
                state["message"] = _returned(messages[0])
                if self._of_type("reasoning") and not thoughts:
                    state["message"].pop("id", None)  # Under its id, it is refused without its reasoning.
            if state:
                sign(call, signer, json.dumps(state))
            yield call

    def _of_type(self, name: str) -> list[Item]:
        return [item for item in self._items if item.get("type") == name]


def _returned(item: Item) -> Item:
    return {field: item[field] for field in _RETURNED_FIELDS[item["type"]] if item.get(field) is not None}
