"""Tells a reader what was left out of a request, and what to do about it."""

from collections.abc import Sequence

from sessions_core.model import Loss
from sessions_core.providers.spec import ModelSpec
from sessions_core.providers.wording import quote_of

NAMED_TOOLS = 5


def tools(spec: ModelSpec) -> Loss:
    return Loss(
        f"{spec} refused tools, so it answered without them. Use a model that takes tools, or turn tool "
        "calling on at its server.",
        of_tools=True,
    )


def tools_on_this_api(spec: ModelSpec) -> Loss:
    return Loss(
        f"{spec} takes tools only on the Responses API, so it answered without them. Name it as "
        f"openai-responses:{spec.name}, or give its provider that kind in the admin.",
        of_tools=True,
    )


def local_tools() -> Loss:
    return Loss(
        "A local model can't use tools. For those, set up another model.", lasting=True, of_tools=True
    )


def bad_tool(spec: ModelSpec, name: str, cause: str) -> Loss:
    return Loss(
        f"{spec} refused the tool {name}, so it answered without that one. Mend the tool, or deny it to this "
        f"agent.{quote_of(cause, spec)}"
    )


def too_many_tools(spec: ModelSpec, limit: int, left_out: Sequence[str]) -> Loss:
    more = f" and {len(left_out) - NAMED_TOOLS} more" if len(left_out) > NAMED_TOOLS else ""
    names = ", ".join(left_out[:NAMED_TOOLS]) + more
    return Loss(
        f"{spec} takes at most {limit} tools, so it answered without {names}. "
        "Deny the tools that this agent doesn't need."
    )


def images(spec: ModelSpec) -> Loss:
    return Loss(
        f"{spec} answered without this thread's earlier images. For those, use a model that takes them."
    )


def result_images(spec: ModelSpec) -> Loss:
    return Loss(
        f"{spec} didn't take the images that tools made, so it knows only their names. For it to see them, "
        "use a model that takes images.",
        lasting=True,
    )


def temperature(spec: ModelSpec) -> Loss:
    return Loss(
        f"{spec} takes no temperature, so the agent's was left out. Clear it in the agent's settings."
    )


def option(spec: ModelSpec, name: str) -> Loss:
    return Loss(f"{spec} doesn't take this prompt's {name}, so it answered without that setting.")


def forced_call(spec: ModelSpec) -> Loss:
    return Loss(f"{spec} wasn't made to call a tool, since it doesn't have the one that the prompt asks for.")


def high_temperature(spec: ModelSpec) -> Loss:
    return Loss(f"{spec} takes no temperature above 1, so it got 1. Lower it in the agent's settings.")


def thinking(spec: ModelSpec) -> Loss:
    return Loss(f"{spec} doesn't think when it is given a temperature. For that, clear the agent's.", True)


def earlier_reasoning(spec: ModelSpec) -> Loss:
    return Loss(
        f"{spec} refused its own earlier reasoning, as it may after an edit, a summary or a change of tools. "
        "It got the messages without that reasoning. Nothing needs doing."
    )


def reasoning_summaries(spec: ModelSpec) -> Loss:
    return Loss(f"The reasoning of {spec} isn't shown. To see it, verify your organization at OpenAI.", True)


def caching(spec: ModelSpec) -> Loss:
    return Loss(f"{spec} refused prompt caching, so long threads cost more. Check {spec.url_hint}.", True)


def description(spec: ModelSpec) -> Loss:
    return Loss(
        f"The server of {spec} failed to tell the model's limits, so this answer may be shorter or less "
        "thought through than usual. The next one asks again."
    )


def smaller_window(spec: ModelSpec, tokens: int) -> Loss:
    return Loss(
        f"The server runs {spec} with a window of {tokens:,} tokens, less than {spec.context_hint} says, so "
        "that is all it gets. Raise the window at the server (for Ollama, with OLLAMA_CONTEXT_LENGTH).",
        lasting=True,
    )
