"""A turn whose answer must fit a schema: what the model is told, and how its answer is judged."""

import json
from collections.abc import Sequence
from dataclasses import replace

from sessions_core.agent.context import CONTINUE
from sessions_core.agent.steps import steps_of
from sessions_core.model import ModelError, Request, UserSays
from sessions_core.options import Schema
from sessions_core.parts import NoticePart, Part
from sessions_core.pool import LineFull
from sessions_core.ports import Reason
from sessions_core.seats import asker
from sessions_core.validation.verdicts import Verdict, judge, verdict_of

INSTRUCTION = (
    "Your final answer is read by a program. Write only one JSON value, with no other text and no code "
    "fence. It must fit this JSON Schema:"
)
BEGIN_AGAIN = "Your answer was cut off. Write the whole JSON again, from its beginning."

_UNFINISHED: dict[Reason, str] = {
    "max_tokens": "It was cut off at the token limit.",
    "max_steps": "The agent stopped at its step limit.",
    "refusal": "The model refused, or its provider blocked the answer.",
}


class MisfitError(ModelError):
    def __init__(self, problems: str) -> None:
        super().__init__("schema_misfit", f"The answer doesn't fit the schema. {problems}")


def instructed(request: Request, schema: Schema, parts: Sequence[Part]) -> Request:
    """Also where the provider enforces the schema, since some do so without showing it to the model."""
    system = f"{request.system}\n\n{INSTRUCTION}\n{json.dumps(schema, ensure_ascii=False)}".lstrip()
    conversation = [
        replace(said, text=said.text.removesuffix(CONTINUE) + BEGIN_AGAIN)
        if isinstance(said, UserSays) and said.text.endswith(CONTINUE)
        else said
        for said in request.conversation
    ]
    options = request.options.copy()
    if _was_asked_again(parts):
        options["tool_choice"] = "none"  # Without calls to allow for, more servers can enforce the schema.
    return replace(request, system=system, conversation=conversation, options=options)


async def judged(schema: Schema, parts: Sequence[Part], reason: Reason) -> Verdict:
    """Of the last step's text. It has problems only if the model is to be asked again; else this raises."""
    if reason != "end_turn":
        raise MisfitError(_UNFINISHED[reason])
    steps = steps_of(parts)
    text = steps[-1].text if steps and not (steps[-1].calls or steps[-1].misfit) else ""
    try:
        verdict = verdict_of(await judge(asker.get().person, schema, text))
    except LineFull:
        verdict = Verdict("Too much of your work waits for a processor. Try again.", is_reached=False)
    if not verdict.is_reached:
        raise ModelError("schema_unchecked", f"The answer could not be checked. {verdict.problems}")
    if verdict.problems and _was_asked_again(parts):
        raise MisfitError(verdict.problems)
    return verdict


def asking_again(problems: str) -> NoticePart:
    text = f"That doesn't fit the schema, so the model was asked again. {problems}"
    return {"type": "notice", "text": text, "misfit": problems}


def _was_asked_again(parts: Sequence[Part]) -> bool:
    return any("misfit" in part for part in parts)
