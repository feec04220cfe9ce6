"""Our own export. Anyone can write one, so it is rebuilt field by field, and no id in it grants anything."""

from django.utils.translation import gettext as _

from sessions_core.agent.results import MAX_FILES, MAX_SOURCES, source_shape
from sessions_core.parts import AttachmentShape, Mention, NoticePart, Part, PlanEntry, SourceShape
from sessions_core.tools import Source
from threads.actions.mentions import MAX_MENTIONS
from threads.attachments.actions import MAX_ATTACHMENTS
from threads.conf import conf
from threads.models import Message
from threads.models.rating import Thumb
from threads.transfer import values
from threads.transfer.actions import Conversation, Node
from threads.transfer.exports import FORMAT, VERSION
from threads.transfer.unpacking import FILES
from threads.transfer.values import Broken, Object, mapping, moment, objects, text
from threads.transfer.waiting_notes import with_waiting_notes

Status = Message.Status
FINISHED = (Status.COMPLETE, Status.CANCELLED, Status.INTERRUPTED, Status.FAILED)


def recognises(record: Object) -> bool:
    return record.get("format") == FORMAT and "thread" in record


def read(record: Object) -> Conversation:
    if record.get("version") != VERSION:
        raise Broken(_("It was exported by a newer version of agentsite."))
    thread, marks = mapping(record["thread"]), mapping(record.get("marks"))
    messages = with_waiting_notes(values.listed_messages(record.get("messages")))
    messages.sort(key=lambda message: _number(message.get("version")))
    nodes = [_node(message) for message in messages]
    authors = {text(message.get("author")) for message in messages if message.get("role") == "user"}
    exporter = text(record.get("exported_by")) or (authors.pop() if len(authors) == 1 else None)
    ratings = mapping(record.get("ratings"))
    for node, message in zip(nodes, messages, strict=True):
        if node.role == Message.Role.ASSISTANT and ratings.get(node.key) in Thumb.values:
            node.thumb = ratings[node.key]
        node.by_importer = bool(exporter) and message.get("author") == exporter
    leaf = None
    if nodes:
        leaf = max(zip(nodes, messages, strict=True), key=lambda pair: _number(pair[1].get("position")))[0]
        leaf.plan = _plan(thread.get("plan")) or None
    return Conversation(
        FORMAT,
        text(thread.get("id")),
        text(thread.get("title")),
        nodes,
        leaf=leaf.key if leaf else None,
        created_at=moment(thread.get("created_at")),
        active_at=moment(thread.get("active_at")),
        agent=text(thread.get("agent")),
        model=text(thread.get("model")),
        instructions=text(thread.get("instructions"))[: conf.AGENTSITE_PROMPT_CHARACTERS],
        pinned=marks.get("pinned") is True,
        archived=marks.get("archived") is True,
        origin=values.uuid(record.get("origin")),
        project=text(record.get("project")),
        members=others(record.get("members"), exporter),
    )


def others(members: object, exporter: str | None) -> list[str]:
    names = (text(member.get("username")) for member in objects(members))
    return [name for name in names if name and name != exporter]


def _number(value: object) -> int:
    return value if isinstance(value, int) else -1


def _node(message: Object) -> Node:
    key, role, status = values.key(message.get("id")), text(message.get("role")), text(message.get("status"))
    if key is None or role not in Message.Role.values:
        raise Broken(_("One of its messages has no id or no role."))
    error, files = mapping(message.get("error")), objects(message.get("attachments"))[:MAX_ATTACHMENTS]
    ending = text(message.get("ending")) if role == Message.Role.ASSISTANT else ""
    aside = mapping(message.get("aside")) if role == Message.Role.USER else None
    return Node(
        key,
        values.key(message.get("parent")),
        role,
        [part for found in objects(message.get("parts")) for part in _part(found)],
        moment(message.get("created_at")),
        text(message.get("model")),
        status=status if status in FINISHED else Status.INTERRUPTED,
        error={"code": text(error.get("code")), "detail": text(error.get("detail"))} if error else None,
        ending=ending if ending in Message.Ending.values else None,
        output=values.storable_output(message.get("output")) if role == Message.Role.ASSISTANT else None,
        note=(role == Message.Role.USER and message.get("note") is True) or None,
        aside={"model": text(aside.get("model"))[:300], "edited": aside.get("edited") is True}
        if aside
        else None,
        mentions=[_mention(mention) for mention in objects(message.get("mentions"))[:MAX_MENTIONS]],
        files=[(FILES + text(file.get("id")), text(file.get("name"))) for file in files],
    )


def _part(part: Object) -> list[Part]:
    match part.get("type"):
        case "text" | "reasoning" as kind:
            return [{"type": kind, "text": text(part.get("text"))}]
        case "notice":
            notice: NoticePart = {"type": "notice", "text": text(part.get("text"))}
            if misfit := text(part.get("misfit")):
                notice["misfit"] = misfit
            return [notice]
        case "tool_call":
            return [values.call(part.get("id"), part.get("name"), part.get("arguments"))]
        case "tool_result":
            return [_result(part)]
    return []


def _result(part: Object) -> Part:
    result = values.result(part.get("id"), part.get("content"), part.get("is_error"))
    if files := objects(part.get("files"))[:MAX_FILES]:
        result["files"] = [_file_to_upload(file) for file in files]
    if sources := objects(part.get("sources"))[:MAX_SOURCES]:
        result["sources"] = [_source(source) for source in sources]
    return result


def _file_to_upload(file: Object) -> AttachmentShape:
    """Its id is its name in the zip, until `add_messages` puts the uploaded file in its place."""
    key, name = FILES + text(file.get("id")), text(file.get("name"))
    return {"id": key, "name": name, "size": 0, "kind": "", "media_type": "", "note": None}


def _source(found: Object) -> SourceShape:
    title, passage, url, file = (text(found.get(name)) for name in ("title", "text", "url", "file"))
    try:
        source = Source(title, passage, url=url, file=file, page=found.get("page"))
    except ValueError:
        source = None
    if source is None or not 0 < (number := _number(found.get("n"))) < 2**31:
        raise Broken(_("A source of one of its tool results is not valid."))
    return source_shape(source, number, len(passage))


def _mention(mention: Object) -> Mention:
    """Its summary is never None, which would have the next turn summarise the thread that it names."""
    thread, title, summary = (text(mention.get(name)) for name in ("thread", "title", "summary"))
    return {"thread": thread, "title": title, "summary": summary}


def _plan(plan: object) -> list[PlanEntry]:
    return [
        {"content": text(entry.get("content")), "status": entry["status"]}
        for entry in objects(plan)
        if entry.get("status") in ("pending", "in_progress", "completed")
    ]
