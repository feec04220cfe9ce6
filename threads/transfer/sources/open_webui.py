"""Open WebUI: messages by id in `history`, of a bare chat or one wrapped in `chat`."""

import re

from sessions_core.parts import Part, text_of
from threads.transfer import values
from threads.transfer.actions import Conversation, Node
from threads.transfer.values import Object, mapping, moment, text

_REASONING = re.compile(
    r'\s*(?:<details type="reasoning"[^>]*>\s*(?:<summary>[^<]*</summary>)?|<think>)'
    r"(.*?)</(?:details|think)>\s*",
    re.DOTALL,
)
_QUOTING = re.compile(r"^(?:>|&gt;) ?", re.MULTILINE)


def recognises(record: Object) -> bool:
    return "history" in mapping(record.get("chat")) or "messages" in mapping(record.get("history"))


def read(record: Object) -> Conversation:
    chat = mapping(record.get("chat")) or record
    history = mapping(chat.get("history"))
    return Conversation(
        "open-webui",
        text(record.get("id")) or text(chat.get("id")),
        text(record.get("title")) or text(chat.get("title")),
        [_node(key, message) for key, message in values.keyed_messages(history.get("messages")).items()],
        leaf=values.key(history.get("currentId")),
        created_at=moment(record.get("created_at")) or moment(chat.get("timestamp")),
        active_at=moment(record.get("updated_at")),
        pinned=record.get("pinned") is True,
        archived=record.get("archived") is True,
    )


def _node(key: str, message: Object) -> Node:
    role = text(message.get("role"))
    return Node(
        key,
        values.key(message.get("parentId")),
        role if role in ("user", "assistant") else "",
        _answer(message)
        if role == "assistant"
        else values.written("text", values.joined(message.get("content"))),
        moment(message.get("timestamp")),
        text(message.get("model")),
    )


def _answer(message: Object) -> list[Part]:
    parts: list[Part] = []
    for item in values.objects(message.get("output")):
        match item.get("type"):
            case "message":
                parts += values.written("text", values.joined(item.get("content")))
            case "reasoning":
                thought = values.joined(item.get("content")) or values.joined(item.get("summary"))
                parts += values.written("reasoning", thought)
            case "function_call":
                parts.append(values.call(item.get("call_id"), item.get("name"), item.get("arguments")))
            case "function_call_output":
                parts.append(values.result(item.get("call_id"), item.get("output")))
    if text_of(parts):
        return parts
    content = values.joined(message.get("content"))
    if found := _REASONING.match(content):
        parts = parts or values.written("reasoning", _QUOTING.sub("", found[1]).strip())
        content = content[found.end() :]
    return parts + values.written("text", content)
