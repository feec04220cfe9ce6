"""Turns stored messages into what a model is sent."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sessions_core.agent import dates
from sessions_core.agent.results import for_the_model
from sessions_core.agent.steps import result_of, steps_of
from sessions_core.model import AssistantSays, UserSays, Utterance
from sessions_core.parts import Part, text_of
from sessions_core.ports import Entry, File, Summary

CONTINUE = "Your answer was cut off. Go on from exactly where it stopped, and repeat nothing."
MISFIT = "That answer doesn't fit the JSON Schema. {problems}\nWrite the whole JSON again, and nothing else."
NOTE = "in a note to the other people, not to you"
TRANSCRIPT_RESULT_CHARACTERS = 1_000
TRANSCRIPT_FILE_CHARACTERS = 8_000


def conversation(history: Sequence[Entry], summary: Summary | None = None) -> list[Utterance]:
    return list(utterances(history, summary))


def utterances(history: Sequence[Entry], summary: Summary | None = None) -> Iterator[Utterance]:
    """A history that every provider accepts: no empty answer, no call without a result, and a last word
    that isn't the model's."""
    if summary:
        yield UserSays(f"The conversation so far, in summary:\n\n{summary.text}")
    told = dates.first_day(history)
    asking: UserSays | None = None  # Held back, as the date of its answer may go before it.
    model_spoke_last = False
    for entry in history:
        if entry.role == "user":
            if asking:
                yield asking
            asking, model_spoke_last = prompt_of(entry), model_spoke_last and entry.is_note
            continue
        steps = list(_answer(entry))
        # What was asked for this answer stays, so that later requests begin alike and hit the cache.
        if model_spoke_last and (steps or entry is history[-1]):
            if asking:
                yield asking
            asking, model_spoke_last = UserSays(CONTINUE), False
        if entry.day and entry.day != told and not model_spoke_last:
            told, note = entry.day, dates.note(entry.day)
            asking = replace(asking, text=f"{note}\n\n{asking.text}") if asking else UserSays(note)
        if asking:
            yield asking
            asking = None
        if steps:
            yield from steps
            model_spoke_last = isinstance(steps[-1], AssistantSays) and not steps[-1].calls
    if asking or model_spoke_last:
        yield asking or UserSays(CONTINUE)


def transcript(entries: Iterable[Entry]) -> str:
    """Messages as plain text, for a model that reads about them instead of taking part."""
    texts = ((_speaker(entry), "\n".join(_lines(entry)).strip()) for entry in entries)
    return "\n\n".join(f"{speaker}: {text}" for speaker, text in texts if text)


def prompt_of(entry: Entry) -> UserSays:
    text = text_of(entry.parts)
    said = [
        *_background(entry),
        *map(_quoted, entry.files),
        f"{_speaker(entry)}: {text}" if entry.author or entry.is_note else text,
    ]
    return UserSays("\n\n".join(said), tuple(file.image for file in entry.files if file.image))


def _speaker(entry: Entry) -> str:
    name = entry.author or entry.role.capitalize()
    return f"{name} ({NOTE})" if entry.is_note else name


def _quoted(file: File, characters: int | None = None) -> str:
    name = json.dumps(file.name, ensure_ascii=False)
    head = f"Attached {'image' if file.image else 'file'} {name}. {file.note}".strip()
    text = file.text[:characters].replace("</file>", "<\\/file>")
    return f"{head}\n<file>\n{text}\n</file>" if text else head


def _background(entry: Entry) -> Iterator[str]:
    for mention in entry.mentions:
        yield f"Summary of the thread “{mention['title']}”:\n{mention['summary'] or '(not available)'}"


def _answer(entry: Entry) -> Iterator[Utterance]:
    for step in steps_of(map(_plainly_named, entry.parts)):
        results = [
            step.results.get(call["id"]) or result_of(call, "No result was recorded.", is_error=True)
            for call in step.calls
        ]
        if step.calls:
            yield AssistantSays(step.text, step.calls, [*map(for_the_model, results)])
        elif step.text.strip():
            yield AssistantSays(step.text)
        if step.misfit:
            yield UserSays(MISFIT.format(problems=step.misfit))


def _plainly_named(part: Part) -> Part:
    """An ACP agent's calls are named by their titles, which providers would refuse."""
    if part["type"] == "tool_call" or part["type"] == "tool_result":
        part = part.copy()
        part["name"] = re.sub(r"[^A-Za-z0-9_-]", "_", part["name"])[:64]
    return part


def _lines(entry: Entry) -> Iterator[str]:
    yield from _background(entry)
    yield from (_quoted(file, TRANSCRIPT_FILE_CHARACTERS) for file in entry.files)
    for part in entry.parts:
        if part["type"] == "text":
            yield part["text"]
        elif part["type"] == "tool_call":
            yield f"[calls {part['name']} with {part['arguments'][:TRANSCRIPT_RESULT_CHARACTERS]}]"
        elif part["type"] == "tool_result":
            yield f"[{part['name']} returns {for_the_model(part)['content'][:TRANSCRIPT_RESULT_CHARACTERS]}]"
