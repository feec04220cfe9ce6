"""How messages, plans and questions look as the protocol's session updates."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import zip_longest
from typing import Any
from uuid import uuid4

from agentsite.editor.content import fenced

Json = dict[str, Any]

CHUNK_BY_PART = {"text": "agent_message_chunk", "reasoning": "agent_thought_chunk"}
KIND_BY_TOOL = {"search_threads": "search", "read_thread": "read", "update_plan": "think"}


def chunk(kind: str, key: str, text: str) -> Json:
    return {"sessionUpdate": kind, "messageId": key, "content": {"type": "text", "text": text}}


def note(text: str) -> Json:
    """The bridge's own words, set off from the agent's. Every editor shows a message; few show a notice."""
    quoted = "\n".join(f"> {line}" for line in text.splitlines())
    return chunk("agent_message_chunk", str(uuid4()), f"\n\n{quoted}\n\n")


def prompt(message: Json, key: str, *, signed: bool) -> Json:
    author = f"{message['author']}: " if signed and message["author"] else ""
    if message.get("note"):
        author = f"Note from {message['author']}: " if message["author"] else "Note: "
    files = "".join(f"\n\n(Attached: {file['name']})" for file in message["attachments"])
    return chunk("user_message_chunk", key, author + message["text"] + files)


def extends(old: Json, new: Json) -> bool:
    """Whether an editor that shows `old` can be brought to `new` without taking text back."""
    return len(new["parts"]) >= len(old["parts"]) and all(
        before["type"] == after["type"] and after.get("text", "").startswith(before.get("text", ""))
        for before, after in zip(old["parts"], new["parts"], strict=False)
    )


def answer(old: Json | None, new: Json, key: str) -> Iterator[Json]:
    """What `new` adds to `old`, which it must extend."""
    for index, (before, part) in enumerate(zip_longest(old["parts"] if old else [], new["parts"])):
        if part == before:
            continue
        if part["type"] in CHUNK_BY_PART:
            if text := part["text"][len(before["text"]) if before else 0 :]:
                yield chunk(CHUNK_BY_PART[part["type"]], key, text)
        elif part["type"] == "notice":
            yield note(part["text"])
        elif part["type"] == "tool_call":
            kind = "tool_call_update" if before else "tool_call"
            settled = before and any(_is_result(later, part["id"]) for later in new["parts"][index:])
            status = {} if settled else {"status": "in_progress"}
            yield {"sessionUpdate": kind, **tool_call(new["parts"][: index + 1], part["id"], key), **status}
        elif part["type"] == "tool_result":
            yield {
                "sessionUpdate": "tool_call_update",
                "toolCallId": tool_call(new["parts"][:index], part["id"], key)["toolCallId"],
                "status": "failed" if part["is_error"] else "completed",
                "content": tool_text(part["content"]),
            }
    if old is None or old["status"] != new["status"]:
        if new["error"]:
            yield note(f"The answer failed: {new['error']['detail']}")
        elif new["status"] == "cancelled":
            yield note("Stopped.")


def tool_call(parts: list[Json], call_id: str, key: str) -> Json:
    """The latest call with this id. A model may use an id again, so the editor gets the call's place."""
    for index, part in reversed(list(enumerate(parts))):
        if part["type"] == "tool_call" and part["id"] == call_id:
            return {
                "toolCallId": f"{key}:{index}",
                "title": part["name"],
                "kind": KIND_BY_TOOL.get(part["name"], "other"),
                "rawInput": _arguments(part["arguments"]),
            }
    return {"toolCallId": f"{key}:{call_id}"}


def tool_text(text: str) -> list[Json]:
    return [{"type": "content", "content": {"type": "text", "text": fenced(text)}}] if text else []


def question(asked: Json) -> Json:
    if "url" in asked:
        return note(f"{asked['text']}\n\n{asked['url']}\n\nA message from you declines.")
    options = "".join(f"\n- {option}" for option in asked["options"])
    return note(f"{asked['text']}{options}\n\nYour next message is the answer.")


def fields(old: Json, new: Json) -> Iterator[Json]:
    """For the fields of a thread that differ."""
    changed = {name for name in new if (new[name] or None) != (old.get(name) or None)}
    if "title" in changed:
        yield {"sessionUpdate": "session_info_update", "title": new["title"]}
    if "plan" in changed:
        entries = [{"priority": "medium", **entry} for entry in new["plan"]]
        yield {"sessionUpdate": "plan", "entries": entries}
    if "context" in changed and (context := new["context"]) and context["window"]:
        yield {"sessionUpdate": "usage_update", "used": context["used"], "size": context["window"]}
    if "question" in changed and (asked := new["question"]) and asked["kind"] == "question":
        yield question(asked)
    if "wakes_at" in changed and (wakes_at := new["wakes_at"]):
        moment = datetime.fromisoformat(wakes_at).astimezone()
        yield note(f"The agent sleeps until {moment:%Y-%m-%d %H:%M %Z}. A message wakes it.")


def _is_result(part: Json, call_id: str) -> bool:
    return bool(part["type"] == "tool_result" and part["id"] == call_id)


def _arguments(text: str) -> object:
    with suppress(ValueError, RecursionError):
        value = json.loads(text)
        # Python reads NaN and lone surrogates, which an editor's parser refuses along with the whole line.
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
        return value
    return text
