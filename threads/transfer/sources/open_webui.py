"""Open WebUI: messages by id in `history`, of a bare chat or one wrapped in `chat`."""

import json
import re
from contextlib import suppress
from html import unescape

from sessions_core.parts import Part, text_of
from threads.transfer import values
from threads.transfer.actions import Conversation, Node
from threads.transfer.values import Object, mapping, moment, text

_BLOCK = re.compile(
    r'<details (type="(?:reasoning|tool_calls|code_interpreter)"(?:[^>"]|"[^"]*")*)>\s*'
    r"(?:<summary>[^<]*</summary>)?"
    r"(.*?)</details>\s*|\A\s*<think>(.*?)</think>\s*",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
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
    role = values.role(message.get("role"))
    return Node(
        key,
        values.key(message.get("parentId")),
        role,
        _answer(message) if role == "assistant" else _prompt(message),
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
    if not text_of(parts):
        written = _unfolded(values.joined(message.get("content")))
        parts += [part for part in written if not parts or part["type"] == "text"]
    found = [mapping(each.get("source")) for each in values.objects(message.get("sources"))]
    sources = values.source_list((each.get("name"), each.get("url") or each.get("name")) for each in found)
    return parts + values.written("text", sources)


def _prompt(message: Object) -> list[Part]:
    said, files = values.joined(message.get("content")), values.objects(message.get("files"))
    return values.written(
        "text", said + values.file_list((file.get("name") or file.get("type") for file in files), after=said)
    )


def _unfolded(content: str) -> list[Part]:
    """Older versions keep reasoning and tool calls in the text, as HTML."""
    parts: list[Part] = []
    end = 0
    for block in _BLOCK.finditer(content):
        parts += values.written("text", content[end : block.start()])
        end = block.end()
        fields = {name: _decoded(value) for name, value in _ATTRIBUTE.findall(block[1] or "")}
        inside = unescape(_QUOTING.sub("", block[2] or block[3] or "")).strip()
        if (kind := fields.get("type", "reasoning")) == "reasoning":
            parts += values.written("reasoning", inside)
        else:
            id, arguments = fields.get("id"), fields.get("arguments") or {"code": inside}
            parts.append(values.call(id, fields.get("name", kind), arguments))
            parts.append(values.result(id, fields.get("result") or fields.get("output") or inside))
    return parts + values.written("text", content[end:])


def _decoded(attribute: str) -> str:
    """One that holds text holds it as a JSON string."""
    value = unescape(attribute)
    with suppress(ValueError):
        return json.loads(value) if value.startswith('"') else value
    return value
