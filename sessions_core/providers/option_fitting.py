"""Leaves out those of a turn's options that a model can't take."""

from collections.abc import Set
from dataclasses import replace
from typing import Any, cast

from sessions_core.model import Loss, Request
from sessions_core.options import Options, forces_a_call
from sessions_core.providers import losses
from sessions_core.providers.refusals import BadOption, Refusal
from sessions_core.providers.spec import ModelSpec

_LACKING = {
    "responses": {"stop", "seed", "presence_penalty", "frequency_penalty"},
    "anthropic": {"seed", "presence_penalty", "frequency_penalty"},
    "gemini": {"parallel_tool_calls"},
}
_NEUTRAL = {
    "top_p": 1,
    "stop": [],
    "presence_penalty": 0,
    "frequency_penalty": 0,
    "parallel_tool_calls": True,
    "tool_choice": "auto",
}
"""Nothing is lost with these values."""


def with_accepted_options(
    request: Request, refused: Set[Refusal], spec: ModelSpec
) -> tuple[Request, list[Loss]]:
    """A schema that is left out is no loss: the model is told of it in words, and the answer is checked."""
    kept: dict[str, Any] = dict(request.options)
    lost = []
    if forces_a_call(request.options) and not _can_call(request):
        del kept["tool_choice"]
        lost.append(losses.forced_call(spec))
    if kept.get("tool_choice") == "none" and BadOption.of("tool_choice", "none") in refused:
        request = replace(request, tools=())
    if not request.tools:
        kept.pop("tool_choice", None)
        kept.pop("parallel_tool_calls", None)
    for name, value in list(kept.items()):
        if name in _LACKING.get(spec.api, ()) or (refused and BadOption.of(name, value) in refused):
            del kept[name]
            if name != "schema" and value != _NEUTRAL.get(name):
                lost.append(losses.option(spec, name))
    return replace(request, options=cast(Options, kept)), lost


def _can_call(request: Request) -> bool:
    choice = request.options["tool_choice"]
    return any(isinstance(choice, str) or tool.name == choice["name"] for tool in request.tools)
