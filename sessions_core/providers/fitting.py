"""Reshapes a request for a model that can't take all of it."""

import hashlib
import re
from collections.abc import Callable, Iterable, Set
from dataclasses import replace
from typing import Any

from sessions_core.model import AssistantSays, Loss, Request, UserSays, Utterance
from sessions_core.parts import ToolCallPart, is_unasked
from sessions_core.providers import losses
from sessions_core.providers.option_fitting import with_accepted_options
from sessions_core.providers.refusals import BadTool, Refusal, StaleSignature, ToolLimit, has_result_images
from sessions_core.providers.spec import ModelSpec

IMAGES_FOLLOW = "These images are part of the tool results above, and not from the user:"


def fit(request: Request, refused: Set[Refusal], spec: ModelSpec) -> tuple[Request, list[Loss]]:
    """The request without what the server has refused, and what a reader must be told about that."""
    if not (refused or request.options):
        return request, []
    request, lost = _with_accepted_tools(request, refused, spec)
    request, lost_options = with_accepted_options(request, refused, spec)
    lost += lost_options
    if "result_images" in refused and has_result_images(request):
        request = without_result_images(request)
        lost.append(losses.result_images(spec))
    if "temperature" in refused and request.temperature is not None:
        request = replace(request, temperature=None)
        is_own = "temperature" in request.options
        lost.append(losses.option(spec, "temperature") if is_own else losses.temperature(spec))
    if "repeated_roles" in refused:
        request = with_alternating_roles(request)
    if "long_call_ids" in refused:
        request = _with_short_call_ids(request)
    if any(isinstance(refusal, StaleSignature) for refusal in refused):
        request = _without_signatures(request, lambda signature: StaleSignature.of(signature) in refused)
    if "returned_reasoning" in refused:
        request = _without_signatures(request, lambda signature: True)
    return request, lost


def _with_accepted_tools(
    request: Request, refused: Set[Refusal], spec: ModelSpec
) -> tuple[Request, list[Loss]]:
    if "tools" in refused or "tools_on_this_api" in refused:
        loss = losses.tools(spec) if "tools" in refused else losses.tools_on_this_api(spec)
        return without_tools(request), [loss] if request.tools else []
    causes = {refusal: refusal.cause for refusal in refused if isinstance(refusal, BadTool)}
    limit = min((refusal.count for refusal in refused if isinstance(refusal, ToolLimit)), default=None)
    kept, lost = [], []
    for tool in request.tools:
        if causes and (bad := BadTool.of(tool)) in causes:
            lost.append(losses.bad_tool(spec, tool.name, causes[bad]))
        else:
            kept.append(tool)
    if limit is not None and len(kept) > limit:
        lost.append(losses.too_many_tools(spec, limit, [tool.name for tool in kept[limit:]]))
    return replace(request, tools=kept[:limit]), lost


def _without_signatures(request: Request, is_refused: Callable[[str], bool]) -> Request:
    def unsigned(call: ToolCallPart) -> ToolCallPart:
        if "signature" in call and is_refused(call["signature"]):
            call = call.copy()
            del call["signature"]
        return call

    conversation = [
        replace(said, calls=[*map(unsigned, said.calls)]) if isinstance(said, AssistantSays) else said
        for said in request.conversation
    ]
    return replace(request, conversation=conversation)


def _with_short_call_ids(request: Request) -> Request:
    """Mistral takes exactly nine letters and digits, and every other server takes those too."""

    def short(id: str) -> str:
        return id if re.fullmatch(r"[A-Za-z0-9]{9}", id) else hashlib.sha256(id.encode()).hexdigest()[:9]

    conversation = [
        AssistantSays(
            said.text,
            [{**call, "id": short(call["id"])} for call in said.calls],
            [{**result, "id": short(result["id"])} for result in said.results],
            [replace(image, call_id=short(image.call_id)) for image in said.images],
        )
        if isinstance(said, AssistantSays)
        else said
        for said in request.conversation
    ]
    return replace(request, conversation=conversation)


def without_tools(request: Request) -> Request:
    """Offer no tools, and retell earlier calls as text. What was fetched for a prompt goes with it."""
    conversation: list[Utterance] = []
    for said in without_result_images(request).conversation:
        prompt = conversation[-1] if conversation else None
        if isinstance(prompt, UserSays) and isinstance(said, AssistantSays) and is_unasked(said.calls):
            fetched = [result["content"] for result in said.results]
            conversation[-1] = replace(prompt, text="\n\n".join([*fetched, prompt.text]))
        else:
            conversation.append(_retold(said))
    return replace(request, tools=(), conversation=conversation)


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


def without_result_images(request: Request) -> Request:
    conversation = [
        said.without_images() if isinstance(said, AssistantSays) else said for said in request.conversation
    ]
    return replace(request, conversation=conversation)


def with_result_images_apart(request: Request, *, alternating: bool = False) -> Request:
    """Where a result holds only text, a step's images follow its results as the user's."""
    conversation: list[Utterance] = []
    for said in request.conversation:
        if isinstance(said, UserSays) or not said.images:
            conversation.append(said)
            continue
        conversation.append(replace(said, images=()))
        if alternating:
            conversation.append(AssistantSays("(Waiting for the images.)"))
        lines = [IMAGES_FOLLOW, *(image.label for image in said.images)]
        conversation.append(UserSays("\n".join(lines), said.images))
    request = replace(request, conversation=conversation)
    return with_alternating_roles(request) if alternating else request


def with_alternating_roles(request: Request) -> Request:
    merged: list[Utterance] = []
    for said in request.conversation:
        last = merged[-1] if merged else None
        if isinstance(last, UserSays) and isinstance(said, UserSays):
            merged[-1] = UserSays(f"{last.text}\n\n{said.text}", [*last.images, *said.images])
        elif isinstance(last, AssistantSays) and isinstance(said, AssistantSays) and not last.calls:
            merged[-1] = replace(said, text=f"{last.text}\n\n{said.text}".strip())
        elif isinstance(last, AssistantSays) and isinstance(said, UserSays) and last.calls:
            merged += [AssistantSays("(Interrupted.)"), said]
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
