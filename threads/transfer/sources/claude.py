"""Claude: a list in `chat_messages`, which names parents only in newer exports."""

from sessions_core.parts import Part, text_of
from threads.transfer import values
from threads.transfer.actions import Conversation, Node
from threads.transfer.values import Object, mapping, moment, text


def recognises(record: Object) -> bool:
    return "chat_messages" in record


def read(record: Object) -> Conversation:
    nodes: list[Node] = []
    for number, message in enumerate(values.listed_messages(record["chat_messages"])):
        previous = nodes[-1].key if nodes else None
        nodes.append(
            Node(
                values.key(message.get("uuid")) or str(number),
                values.key(message.get("parent_message_uuid")) or previous,
                values.role(message.get("sender")),
                _parts(message),
                moment(message.get("created_at")),
            )
        )
    return Conversation(
        "claude",
        text(record.get("uuid")),
        text(record.get("name")),
        nodes,
        leaf=values.key(record.get("current_leaf_message_uuid")),
        created_at=moment(record.get("created_at")),
        active_at=moment(record.get("updated_at")),
    )


def _parts(message: Object) -> list[Part]:
    parts: list[Part] = []
    cited: list[Object] = []
    for block in values.objects(message.get("content")):
        match block.get("type"):
            case "voice_note":
                said = "\n\n".join(filter(None, [text(block.get("title")), text(block.get("text"))]))
                parts += values.written("text", f"\n\n{said}" if text_of(parts) else said)
            case "thinking":
                parts += values.written("reasoning", block.get("thinking"))
            case "tool_use":
                parts.append(values.call(block.get("id"), block.get("name"), block.get("input")))
            case "tool_result":
                parts.append(
                    values.result(block.get("tool_use_id"), block.get("content"), block.get("is_error"))
                )
            case _:  # Also a kind that is new to us.
                parts += values.written("text", block.get("text"))
                cited += values.objects(block.get("citations"))
    if not text_of(parts):
        parts += values.written("text", message.get("text"))
    attached = values.objects(message.get("attachments"))
    names = [file.get("file_name") for file in values.objects(message.get("files"))]
    names = [name for name in names if name not in (file.get("file_name") for file in attached)]
    for file in attached:
        if pasted := text(file.get("extracted_content")):
            parts += values.written("text", f"\n\n[{text(file.get('file_name')) or 'file'}]\n\n{pasted}")
        else:
            names.append(file.get("file_name"))
    sources = (
        (each.get("title"), each.get("url") or mapping(each.get("details")).get("url")) for each in cited
    )
    return parts + values.written(
        "text", values.source_list(sources) + values.file_list(names, after=text_of(parts))
    )
