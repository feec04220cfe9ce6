"""Where an address came from. One that the model composed could carry the thread's content to a stranger.

Only the web's own results give addresses. Any other tool can be made to repeat what the model wrote.
"""

import json
import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote_plus, urlsplit

from sessions_core.agent.steps import steps_of
from sessions_core.parts import Part, ToolCallPart, ToolResultPart
from threads.actions.outside_data import own_words
from threads.log.overlay import overlay
from threads.log.transactions import reading
from threads.models import Message, Thread
from threads.runtime.storage import existing
from threads.web.addresses import means, stands_in

ORIGIN = re.compile(r"(\w+://)?[^/?#]*")


def was_given(address: str, thread_id: str) -> bool:
    """By a person or by the web, in this thread or in another of its tree of subagents."""
    with reading():
        messages = Message.objects.filter(thread__in=_family(existing(thread_id)))
        # A subagent's task has no author, also in a fork of its thread.
        prompts = messages.filter(role=Message.Role.USER, author__isnull=False).only("parts")
        if any(stands_in(address, own_words(prompt.text)) for prompt in prompts.iterator(100)):
            return True
        answers = messages.filter(role=Message.Role.ASSISTANT).order_by("-id")
        return any(
            _gives(address, call, result)
            for answer in answers.iterator(20)
            for call, result in _successes(overlay(answer).parts)
        )


def _family(thread: Thread) -> list[Thread]:
    family, generation = [thread.root], [thread.root]
    while generation := list(Thread.objects.filter(parent__in=generation).only("id")):
        family += generation
    return family


def _successes(parts: Sequence[Part]) -> Iterator[tuple[ToolCallPart, ToolResultPart]]:
    for step in steps_of(parts):
        for call in step.calls:
            if (result := step.results.get(call["id"])) and not result["is_error"]:
                yield call, result


def _gives(address: str, call: ToolCallPart, result: ToolResultPart) -> bool:
    sources = result.get("sources", ())
    is_source = any(source.get("url") == address for source in sources)
    match call["name"]:
        case "search_web":
            query = _argument(call, "query")
            # Some engines make a hit by putting the query into an address.
            is_made = _plain(query) in _plain(urlsplit(address).query)
            return is_source and not is_made and not _is_among(address, query)
        case "read_page":
            asked = _argument(call, "url")
            if is_source or (sources and means(asked, address)):  # Its server has seen it already.
                return True
            is_linked = stands_in(address, result["content"])
            return is_linked and not _is_among(address, ORIGIN.sub("", asked, count=1))
        case "ask_user":
            typed = "answered_by" in result and stands_in(address, result["content"])
            offered = f"{_argument(call, 'question')}\n{_argument(call, 'options')}"
            return typed and not _is_among(address, offered)
    return False


def _is_among(address: str, words: str) -> bool:
    """Then a result that gives it may only be repeating the model."""
    return _plain(address.partition("://")[2]).rstrip("/") in _plain(words) or stands_in(address, words)


def _plain(text: str) -> str:
    return " ".join(unquote_plus(text).casefold().split())


def _argument(call: ToolCallPart, name: str) -> str:
    """An imported call may hold anything."""
    try:
        value = json.loads(call["arguments"])[name]
        return "\n".join(map(str, value)) if isinstance(value, list) else str(value)
    except (ValueError, LookupError, TypeError):
        return ""
