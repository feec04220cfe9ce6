"""Keeps a request inside the model's window."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sessions_core.agent.context import conversation
from sessions_core.model import AssistantSays, Loss, Model, Request, Usage, Utterance
from sessions_core.ports import Entry

FULL = 0.8
"""From this share of the window on, a step compacts before it asks."""
FILLING = 0.6
"""From this share on, an idle session compacts ahead of time."""
KEPT = 0.25
"""The share that recent messages may keep, word for word."""

BYTES_PER_TOKEN = 3.5
IMAGE_TOKENS = 1_500
OLD_RESULT_CHARACTERS = 500


def estimate(request: Request) -> int:
    """Tokens, guessed high. Counting bytes of UTF-8 holds for scripts with a token to a character too."""
    fixed = len(request.system.encode()) + sum(len(f"{t.description}{t.parameters}") for t in request.tools)
    return int(fixed / BYTES_PER_TOKEN) + tokens_of(request.conversation)


def tokens_of(said: Iterable[Utterance]) -> int:
    size = images = 0
    for utterance in said:
        size += 16 + len(utterance.text.encode())
        if isinstance(utterance, AssistantSays):
            size += sum(len(call["arguments"].encode()) for call in utterance.calls)
            size += sum(len(result["content"].encode()) for result in utterance.results)
        images += len(utterance.images)
    return int(size / BYTES_PER_TOKEN) + images * IMAGE_TOKENS


def compactable(history: Sequence[Entry], kept_tokens: float) -> int:
    """How many messages to summarize. The rest starts at a prompt, at the latest at the last one."""
    count, size = None, 0
    for index in reversed(range(len(history))):
        size += tokens_of(conversation([history[index]]))
        if count is not None and size > kept_tokens:
            break
        if history[index].is_prompt:
            count = index
    return count or 0


def without_old_results(request: Request) -> Request:
    """For a turn that has outgrown the window: only its latest step keeps whole results and images."""

    def shortened(said: Utterance) -> Utterance:
        if not isinstance(said, AssistantSays):
            return said
        results = [result.copy() for result in said.results]
        for result in results:
            if len(result["content"]) > OLD_RESULT_CHARACTERS:
                result["content"] = f"{result['content'][:OLD_RESULT_CHARACTERS]}\n[The rest is left out.]"
        return (said if results == list(said.results) else replace(said, results=results)).without_images()

    said = request.conversation
    return replace(request, conversation=[*map(shortened, said[:-1]), *said[-1:]])


def summarized(model: Model) -> Loss:
    return Loss(
        f"The earlier messages no longer fit {_window_of(model)}, so it gets a summary of them. Repeat any "
        "detail that matters, or use a larger window."
    )


def results_cut(model: Model) -> Loss:
    return Loss(
        f"Earlier tool results were cut to their beginnings, to fit {_window_of(model)}. Ask for less at a "
        "time, or use a larger window."
    )


def overfull(model: Model) -> Loss:
    return Loss(
        f"The prompt and the tools alone seem too long for {_window_of(model)}, so its server may have cut "
        "them. Send less, give the agent fewer tools, or use a larger window."
    )


def may_be_cut(request: Request, usage: Usage, size: int | None) -> bool:
    """Ollama answers a request that is too long, from as much of it as fits."""
    return size is not None and 0 < usage.input_tokens <= size < estimate(request)


def _window_of(model: Model) -> str:
    size = f" ({model.context_tokens:,} tokens)" if model.context_tokens else ""
    return f"the window of {model.name}{size}"
