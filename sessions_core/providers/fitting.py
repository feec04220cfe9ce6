"""Reshapes a request for a model that can't take all of it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from sessions_core.model import AssistantSays, Request, UserSays, Utterance


def without_tools(request: Request) -> Request:
    """Offer no tools, and retell earlier calls as text."""
    return replace(request, tools=(), conversation=[_retold(said) for said in request.conversation])


def _retold(said: Utterance) -> Utterance:
    if isinstance(said, UserSays) or not said.calls:
        return said
    results = [f"(The tool {result['name']} returned: {result['content']})" for result in said.results]
    return AssistantSays("\n\n".join(filter(None, [said.text, *results])))


def has_images(request: Request) -> bool:
    return any(isinstance(said, UserSays) and said.images for said in request.conversation)


def asks_about_an_image(request: Request) -> bool:
    prompts = (said for said in reversed(request.conversation) if isinstance(said, UserSays))
    return bool(next(prompts, UserSays("")).images)


def without_images(request: Request) -> Request:
    """An image early in a thread must not make every later prompt fail."""
    conversation = [
        UserSays(f"{said.text}\n(An image was left out here.)".lstrip())
        if isinstance(said, UserSays) and said.images
        else said
        for said in request.conversation
    ]
    return replace(request, conversation=conversation)


def with_alternating_roles(request: Request) -> Request:
    merged: list[Utterance] = []
    for said in request.conversation:
        last = merged[-1] if merged else None
        if isinstance(last, UserSays) and isinstance(said, UserSays):
            merged[-1] = UserSays(f"{last.text}\n\n{said.text}", [*last.images, *said.images])
        elif isinstance(last, AssistantSays) and isinstance(said, AssistantSays) and not last.calls:
            merged[-1] = replace(said, text=f"{last.text}\n\n{said.text}".strip())
        else:
            merged.append(said)
    return replace(request, conversation=merged)


def alternating_blocks(messages: Iterable[tuple[str, list[Any]]]) -> list[tuple[str, list[Any]]]:
    """Join neighbouring (role, blocks) of one role, and drop those with no blocks."""
    merged: list[tuple[str, list[Any]]] = []
    for role, blocks in messages:
        if merged and merged[-1][0] == role:
            merged[-1][1].extend(blocks)
        elif blocks:
            merged.append((role, blocks))
    return merged
