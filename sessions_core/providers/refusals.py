"""What a server's refusal teaches about the requests that it will take, and how long that is believed."""

import hashlib
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, Self

from sessions_core.model import AssistantSays, Request, ToolSpec
from sessions_core.providers.faults import NOT_SUPPORTED, Fault

BELIEVED_SECONDS = 15 * 60

Feature = Literal[
    "tools",
    "tools_on_this_api",
    "stream_options",
    "temperature",
    "max_tokens",
    "thinking",
    "reasoning_summaries",
    "caching",
    "repeated_roles",
    "long_call_ids",
    "returned_reasoning",
    "missing_reasoning",
    "missing_signatures",
    "result_images",
]
"""Something about a request that a server may refuse, and that can be changed."""


@dataclass(frozen=True, slots=True)
class BadTool:
    """Known by its schema too, so that it is tried again once it has changed."""

    digest: str
    cause: str = field(default="", compare=False)

    @classmethod
    def of(cls, tool: ToolSpec, cause: str = "") -> Self:
        return cls(_digest(repr(tool)), cause)


@dataclass(frozen=True, slots=True)
class ToolLimit:
    count: int


@dataclass(frozen=True, slots=True)
class StaleSignature:
    digest: str

    @classmethod
    def of(cls, signature: str) -> Self:
        return cls(_digest(signature))


@dataclass(frozen=True, slots=True)
class BadOption:
    """Known by its value too, so that one prompt's mistake costs no other prompt that option."""

    name: str
    digest: str

    @classmethod
    def of(cls, name: str, value: object) -> Self:
        return cls(name, _digest(repr(value)))


Refusal = Feature | BadOption | BadTool | ToolLimit | StaleSignature

_UNKNOWN = rf"({NOT_SUPPORTED}|unrecognized|unknown (field|parameter|name)|extra.(inputs|forbidden))"
# The first that matches counts, so the more particular come first.
_FEATURES: dict[Feature, str] = {
    "tools_on_this_api": r"tools.*/v1/responses|function tools with reasoning_effort",
    "reasoning_summaries": r"verified to generate reasoning summaries",
    "missing_reasoning": r"missing .?reasoning_content|reasoning_content.*(passed back|is missing)",
    "missing_signatures": r"missing a .?thought_signature",
    "long_call_ids": r"tool call id .* length of 9|(tool_calls\[\d+\]\.id|call_id)': string too long",
    "returned_reasoning": rf"messages.*reasoning.*{_UNKNOWN}|{_UNKNOWN}.*reasoning_(content|details)",
    "stream_options": r"stream_options|include_usage",
    "caching": r"cache_control",
    "tools": (
        rf"{_UNKNOWN}.{{0,30}}\b(tools\b(?![.\[]\d)|tool (use|call)|function call)"
        rf"|\b(tools|tool use|tool calling|function calling)\b[^.\[]{{0,30}}{NOT_SUPPORTED}"
        r"|support tool use|enable-auto-tool-choice|tools param requires"
    ),
    "temperature": rf"{NOT_SUPPORTED}.{{0,30}}temperature|temperature.{{0,30}}{NOT_SUPPORTED}",
    "max_tokens": r"use .?max_completion_tokens",
    "thinking": (
        rf"{_UNKNOWN}.{{0,30}}(thinking|reasoning)|encrypted content is not supported"
        rf"|(thinking|reasoning\.\w+).{{0,40}}({_UNKNOWN}|only enabled)"
    ),
    "repeated_roles": r"roles must alternate|successive user or assistant|role 'user' after role 'tool'",
}
_OPTIONS = {
    "schema": (
        r"response.?(format|schema|mime)|json.?(schema|object|mode)|(text|output(_config)?)\.format"
        r"|structured.output|grammar"
    ),
    "top_p": r"top_?p\b",
    "stop": r"\bstop(_?sequences?)?\b",
    "seed": r"\b(random_)?seed\b",
    "presence_penalty": r"presence_?penalty|\bpenalty",
    "frequency_penalty": r"frequency_?penalty|\bpenalty",
    "reasoning_effort": r"effort|budget|thinking.?level|thinking.{0,20}disabled",
    "parallel_tool_calls": r"parallel.tool",
    "tool_choice": r"tool.choice|function.?calling.?(config|mode)",
}
_STALE = (
    r"invalid .?signature|(corrupted|invalid) thought.signature|thought.signature is (not valid|invalid)"
    r"|thinking.{0,80}(cannot be modified|different conversation)|encrypted content.*could not be"
)
_TOO_MANY_TOOLS = (
    r"(?:'tools'.{0,60}maximum (?:length|number of items is)|maximum (?:number of )?tools[a-z ]*"
    r"|tools have been provided but the maximum is) (\d+)"
    r"|at most (\d+) (?:tools|function)"
)
_TOOL_BY_NAME = r"(?:function|tool) ['\"`]([\w.-]+)['\"`]"
_TOOL_BY_INDEX = r"function_?declarations\[(\d+)\]|tools[.\[](\d+)(?!\d|\]\.function_?declarations)"
_LONGEST_MESSAGE = 2_000


def refusals_in(fault: Fault, request: Request) -> set[Refusal]:
    """What the server objects to in the request as it was sent."""
    said = fault.said[:_LONGEST_MESSAGE]
    if not fault.is_about_the_request or fault.is_overflow:
        return set()
    if fault.refuses_images and has_result_images(request):
        return {"result_images"}
    if re.search(_STALE, said, re.I):
        return set(map(StaleSignature.of, _signatures(request)))
    if limit := re.search(_TOO_MANY_TOOLS, said, re.I):
        return {ToolLimit(int(limit[1] or limit[2]))}
    if "thought_signature" not in said and (tool := _tool_named(said, request)):
        return {BadTool.of(tool, said)}
    if options := _options_named(said, request):
        return options
    found = (feature for feature, pattern in _FEATURES.items() if re.search(pattern, said, re.I))
    if feature := next(found, None):
        return {feature}
    # Servers turn a schema down in words of their own too.
    is_suspect = "schema" in request.options and fault.status in (400, 422)
    return {BadOption.of("schema", request.options["schema"])} if is_suspect else set()


def has_result_images(request: Request) -> bool:
    return any(isinstance(said, AssistantSays) and said.images for said in request.conversation)


class KnownRefusals:
    """Those of one model. Each is forgotten after a while, since servers and their settings change."""

    def __init__(self) -> None:
        self._until: dict[Refusal, float] = {}

    def current(self) -> frozenset[Refusal]:
        now = time.monotonic()
        self._until = {refusal: until for refusal, until in self._until.items() if until > now}
        return frozenset(self._until)

    def add(self, refusals: Iterable[Refusal]) -> None:
        self._until |= dict.fromkeys(refusals, time.monotonic() + BELIEVED_SECONDS)


def _options_named(said: str, request: Request) -> set[Refusal]:
    return {
        BadOption.of(name, value)
        for name, value in request.options.items()
        if name in _OPTIONS and re.search(_OPTIONS[name], said, re.I)
    }


def _tool_named(said: str, request: Request) -> ToolSpec | None:
    if "schema" in said.lower():
        names = re.findall(_TOOL_BY_NAME, said, re.I)
        if tool := next((tool for tool in request.tools if tool.name in names), None):
            return tool
    if (place := re.search(_TOOL_BY_INDEX, said, re.I)) and int(place[1] or place[2]) < len(request.tools):
        return request.tools[int(place[1] or place[2])]
    return None


def _signatures(request: Request) -> Iterator[str]:
    for said in request.conversation:
        if isinstance(said, AssistantSays):
            yield from (call["signature"] for call in said.calls if "signature" in call)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
