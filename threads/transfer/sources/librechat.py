"""LibreChat: one conversation, its messages flat or nested in `children`."""

from itertools import pairwise

from sessions_core.parts import Part, text_of
from threads.transfer import values
from threads.transfer.actions import Conversation, Node
from threads.transfer.values import Object, mapping, moment, text


def recognises(record: Object) -> bool:
    return "messagesTree" in record or ("conversationId" in record and "messages" in record)


def read(record: Object) -> Conversation:
    top = values.listed_messages(record.get("messagesTree") or record.get("messages", []))
    found: list[tuple[Object, str | None]] = [(message, None) for message in top]
    nodes: list[Node] = []
    for number, (message, above) in enumerate(found):
        node = Node(
            values.key(message.get("messageId")) or str(number),
            above or values.key(message.get("parentMessageId")),
            "user" if message.get("isCreatedByUser") is True else "assistant",
            _parts(message),
            moment(message.get("createdAt")),
            text(message.get("model")),
        )
        nodes.append(node)
        found.extend((child, node.key) for child in values.objects(message.get("children")))
    linear = record.get("branches") is False or not any("parentMessageId" in message for message in top)
    if linear and len(nodes) == len(top):
        for parent, child in pairwise(nodes):
            child.parent = parent.key
    return Conversation("librechat", text(record.get("conversationId")), text(record.get("title")), nodes)


def _parts(message: Object) -> list[Part]:
    parts: list[Part] = []
    for block in values.objects(message.get("content")):
        kind = text(block.get("type"))
        body = block.get(kind)
        if kind in ("text", "think"):
            words = text(body) or mapping(body).get("value")
            parts += values.written("text" if kind == "text" else "reasoning", words)
        elif kind == "tool_call":
            call = mapping(body)
            parts.append(values.call(call.get("id"), call.get("name"), call.get("args")))
            parts.append(values.result(call.get("id"), call.get("output")))
        else:
            parts += values.written("text", block.get("text"))
    if not text_of(parts):
        parts += values.written("text", message.get("text"))
    names = (file.get("filename") for file in values.objects(message.get("files")))
    return parts + values.written("text", values.file_list(names, after=text_of(parts)))
