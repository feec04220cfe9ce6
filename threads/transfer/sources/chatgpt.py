"""ChatGPT: a tree in `mapping`, in which each thought, tool call and result is a node of its own."""

import re

from sessions_core.parts import Part
from threads.transfer import values
from threads.transfer.actions import Conversation, Node
from threads.transfer.values import Object, mapping, moment, text

# Between U+E200 and U+E201 stands a reference to something that the export doesn't show.
_REFERENCE = re.compile("\ue200([^\ue200\ue201]*)\ue201|【\\d+(?::\\d+)?†[^【】]*】|[\ue200-\ue206]")
_NAME = re.compile(r'\["[^"]*", ?"((?:[^"\\]|\\.)*)"')


def recognises(record: Object) -> bool:
    return "mapping" in record and ("title" in record or "current_node" in record)


def read(record: Object) -> Conversation:
    return Conversation(
        "chatgpt",
        text(record.get("conversation_id")) or text(record.get("id")),
        text(record.get("title")),
        [_node(key, entry) for key, entry in values.keyed_messages(record["mapping"]).items()],
        leaf=values.key(record.get("current_node")),
        created_at=moment(record.get("create_time")),
        active_at=moment(record.get("update_time")),
        archived=record.get("is_archived") is True,
    )


def _node(key: str, entry: Object) -> Node:
    message = mapping(entry.get("message"))
    metadata = mapping(message.get("metadata"))
    speaker = values.speaker(mapping(message.get("author")).get("role"))
    node = Node(key, values.key(entry.get("parent")), created_at=moment(message.get("create_time")))
    if not metadata.get("is_visually_hidden_from_conversation") and (role := values.role(speaker)):
        node.role, node.parts, node.model = role, _parts(message, speaker), text(metadata.get("model_slug"))
    return node


def _parts(message: Object, role: str) -> list[Part]:
    content, metadata = mapping(message.get("content")), mapping(message.get("metadata"))
    kind, body = content.get("content_type"), _plain(_with_sources(_body(content), metadata))
    if kind in ("user_editable_context", "model_editable_context", "reasoning_recap"):
        return []
    if kind == "thoughts":
        thoughts = [text(thought.get("content")) for thought in values.objects(content.get("thoughts"))]
        return values.written("reasoning", _plain("\n\n".join(thoughts)))
    if role == "tool":
        return [values.result("", body)]
    if role == "assistant" and text(message.get("recipient")) not in ("", "all"):
        return [values.call("", message["recipient"], {"input": body})]
    names = (file.get("name") for file in values.objects(metadata.get("attachments")))
    return values.written("text", body + values.file_list(names, after=body))


def _body(content: Object) -> str:
    pieces = [_piece(piece) for piece in values.items(content.get("parts"))]
    return "\n\n".join(filter(None, pieces)) or text(content.get("text")) or text(content.get("result"))


def _piece(piece: object) -> str:
    if mapping(piece).get("content_type") == "image_asset_pointer":
        return "[image]"
    return text(piece) or text(mapping(piece).get("text"))


def _plain(marked: str) -> str:
    return _REFERENCE.sub(lambda found: _meaning(found[1] or ""), marked)


def _meaning(reference: str) -> str:
    """A name or a link stands for words of the sentence, which stay."""
    kind, *fields = reference.split("\ue202")
    if kind.endswith("entity") and fields and (name := _NAME.match(fields[0])):
        return name[1].replace('\\"', '"')
    if kind in ("url", "video", "link_title", "navlist") and len(fields) > 1:
        return values.link(fields[0], fields[1])
    return ""


def _with_sources(body: str, metadata: Object) -> str:
    """Each mark becomes the links that the page showed for it."""
    shown = {
        text(reference.get("matched_text")): text(reference.get("alt")) or _links(reference)
        for reference in values.objects(metadata.get("content_references"))
    }
    body = _REFERENCE.sub(lambda found: shown.get(found[0]) or found[0], body)
    older = (mapping(citation.get("metadata")) for citation in values.objects(metadata.get("citations")))
    return body + values.source_list(
        (each.get("title") or each.get("name"), each.get("url")) for each in older
    )


def _links(reference: Object) -> str:
    found = values.objects(reference.get("items")) or [reference]
    links = (values.link(each.get("title") or each.get("name"), each.get("url")) for each in found)
    return f"({', '.join(kept)})" if (kept := [*filter(None, links)]) else ""
