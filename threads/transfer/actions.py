"""Adds an imported tree to a thread, in short changes, each of which leaves the tree whole.

A message's id follows from its thread and its key in the export, so a second import, or one that takes up
after a crash, knows what is there. Nothing that is there is moved: a new message joins the active branch only
below its leaf. In a busy thread that leaf is the running answer, so the turn never notices.
"""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID, uuid5

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils.text import Truncator

from sessions_core.parts import Mention, Part, PlanEntry, result_files, text_of
from threads.actions import tree
from threads.actions.access import acting
from threads.actions.instructions import clean_instructions
from threads.actions.offers import if_offered
from threads.actions.prompts import PREVIEW_LENGTH
from threads.attachments.actions import attach
from threads.log import events
from threads.log.transactions import writing
from threads.models import Agent, Member, Message, Rating, Role, Thread
from threads.models.agent import DEFAULT_AGENT
from threads.models.json_types import Aside, MessageError
from threads.projects.actions import clean_name
from threads.projects.models import Project, ProjectMember
from threads.search.indexing import index_messages
from threads.transfer.models import Origin
from threads.transfer.unpacking import FILES

ORIGINS = UUID("0b1d5c0e-6f4a-4c39-9d53-7a1f0c2e8b64")


@dataclass(slots=True)
class Node:
    """A message as an export has it."""

    key: str
    parent: str | None
    role: str = ""
    """Empty for one that its source hides."""
    parts: list[Part] = field(default_factory=list)
    created_at: datetime | None = None
    model: str = ""
    status: str = Message.Status.COMPLETE
    error: MessageError | None = None
    ending: str | None = None
    output: object = None
    note: bool | None = None
    aside: Aside | None = None
    plan: list[PlanEntry] | None = None
    mentions: list[Mention] = field(default_factory=list)
    files: list[tuple[str, str]] = field(default_factory=list)
    """Each one's name in the zip, and the name that it is shown by."""
    by_importer: bool = True
    thumb: str | None = None
    preferred: bool = False
    """The one among its siblings that an active branch leads through."""

    @property
    def all_files(self) -> list[tuple[str, str]]:
        """Those of its tool results too."""
        return [*self.files, *((file["id"], file["name"]) for file in result_files(self.parts))]


@dataclass(slots=True)
class Conversation:
    source: str
    key: str
    title: str
    nodes: list[Node]
    leaf: str | None = None
    created_at: datetime | None = None
    active_at: datetime | None = None
    agent: str = DEFAULT_AGENT
    model: str = ""
    instructions: str = ""
    pinned: bool = False
    archived: bool = False
    origin: UUID | None = None
    """Its origin's key on the site that exported it, if it had been imported there."""
    project: str = ""
    members: list[str] = field(default_factory=list)
    """The others who had access to it."""


def message_id(thread_id: UUID, key: str) -> UUID:
    """It begins as its thread's does, so that a thread's rows land together in every index."""
    return UUID(bytes=thread_id.bytes[:6] + uuid5(thread_id, key).bytes[6:])


def thread_for(
    user: AbstractBaseUser, conversation: Conversation, lookalike: UUID | None = None
) -> tuple[Thread, bool]:
    """The thread that a conversation goes to, and whether it is new. No list has it while it is empty.

    `lookalike` is a thread that looks like the conversation. It is taken where no origin leads to one.
    """
    own_key = uuid5(ORIGINS, f"{conversation.source}:{conversation.key}")
    key = conversation.origin or own_key
    origins = Origin.objects.filter(user_id=user.pk, key__in=[key, own_key])
    writable = Member.objects.filter(
        user_id=user.pk, role__in=[Role.OWNER, Role.EDITOR], thread__deleted_at=None
    ).select_related("thread")
    with writing():
        for thread_id in filter(
            None, [*origins.order_by("id").values_list("thread_id", flat=True), lookalike]
        ):
            if member := writable.filter(thread_id=thread_id).first():
                return member.thread, member.thread.active_at is None
        usable = Agent.objects.usable_by(user.pk).filter(name=conversation.agent).exists()
        thread = Thread(title=conversation.title, agent=conversation.agent if usable else DEFAULT_AGENT)
        thread.created_at = conversation.created_at or thread.created_at
        thread.model = if_offered(conversation.model, user.pk)
        thread.instructions = conversation.instructions
        thread.save(force_insert=True)
        thread.members.create(
            user_id=user.pk,
            role=Role.OWNER,
            direct_role=Role.OWNER,
            began=True,
            pinned=conversation.pinned,
            archived=conversation.archived,
        )
        origins.delete()
        Origin.objects.create(user_id=user.pk, key=key, thread=thread)
    return thread, True


def project_for(user: AbstractBaseUser, key: UUID, name: str, instructions: str) -> tuple[UUID, bool]:
    """The project that an exported one becomes, and whether it is new."""
    name, instructions = clean_name(name), clean_instructions(instructions)
    id = uuid5(ORIGINS, f"project:{user.pk}:{key}")
    owned = Project.objects.filter(members__user_id=user.pk, members__role=Role.OWNER)
    # One that only looks the same must be private, or its members would get the threads.
    shared = ProjectMember.objects.exclude(user_id=user.pk).values("project_id")
    alike = owned.filter(name=name, instructions=instructions).exclude(id__in=shared)
    with writing():
        if found := owned.filter(id__in=[key, id]).first() or alike.first():
            return found.id, False
        project = Project(name=name, instructions=instructions)
        if not Project.objects.filter(id=id).exists():
            project.id = id
        project.save(force_insert=True)
        project.members.create(user_id=user.pk, role=Role.OWNER)
    return project.id, True


def add_messages(
    thread_id: UUID,
    user: AbstractBaseUser,
    families: Sequence[Sequence[Node]],
    ids: Mapping[str, UUID],
    uploads: Mapping[str, UUID],
    active_at: datetime | None,
) -> int:
    """Store groups of siblings, parents first, and say how many messages were new."""
    with acting(thread_id, user, Role.EDITOR) as change:
        thread = change.thread
        batch = {ids[node.key]: node for family in families for node in family}
        stored = set(Message.objects.filter(id__in=batch).values_list("id", flat=True))
        leaf_id, position = thread.messages.branch().values_list("id", "position").last() or (None, -1)
        added: dict[UUID | None, Message] = {}
        for family in families:
            if not (nodes := [node for node in family if ids[node.key] not in stored]):
                continue
            messages = [_message(thread, user, node, ids, uploads) for node in nodes]
            _number(thread, messages, has_siblings=messages[0].parent_id not in added)
            if messages[0].parent_id == leaf_id:
                heir = next((m for m, n in zip(messages, nodes, strict=True) if n.preferred), messages[-1])
                leaf_id = heir.id
                heir.position = position = (position or 0) + 1
                thread.plan = thread.plan if heir.plan is None else heir.plan
            added |= {message.id: message for message in messages}
        if added:
            Message.objects.bulk_create(added.values())
            Rating.objects.bulk_create(
                Rating(thread=thread, message_id=id, user_id=user.pk, thumb=thumb)
                for id in added
                if id and (thumb := batch[id].thumb)
            )
            index_messages(thread, added.values())
            latest = active_at or max(message.created_at for message in added.values())
            thread.active_at = max(latest, thread.active_at or latest)
            thread.preview = thread.preview or _preview(families[0][0].parts)
            change.emit(events.BranchChanged())
    return len(added)


def _message(
    thread: Thread, user: AbstractBaseUser, node: Node, ids: Mapping[str, UUID], uploads: Mapping[str, UUID]
) -> Message:
    carried: dict[str, Any] = {
        name: getattr(node, name)
        for name in (
            "role",
            "status",
            "error",
            "ending",
            "output",
            "note",
            "aside",
            "plan",
            "mentions",
            "model",
        )
    }
    return Message(
        id=ids[node.key],
        thread=thread,
        parent_id=None if node.parent is None else ids[node.parent],
        author_id=user.pk if node.role == Message.Role.USER and node.by_importer else None,
        attachments=attach(thread, user.pk, [uploads[key] for key, _name in node.files if key in uploads]),
        parts=[_with_uploads(part, thread, user, uploads) for part in node.parts],
        created_at=node.created_at or thread.created_at,
        **carried,
    )


def _with_uploads(part: Part, thread: Thread, user: AbstractBaseUser, uploads: Mapping[str, UUID]) -> Part:
    """A tool's result, naming files by the ids that they have here."""
    if part["type"] != "tool_result":
        return part
    part = deepcopy(part)
    if ids := [uploads[file["id"]] for file in part.pop("files", []) if file["id"] in uploads]:
        part["files"] = attach(thread, user.pk, ids)
    for source in part.get("sources", ()):
        if id := uploads.get(FILES + source.get("file", "")):
            source["file"] = str(id)
    return part


def _number(thread: Thread, messages: Sequence[Message], *, has_siblings: bool) -> None:
    """Make new siblings the latest versions."""
    before = 0
    if has_siblings:
        siblings = tree.versions_of(thread, messages[0])
        if before := siblings.count():
            siblings.update(versions=before + len(messages))
    for number, message in enumerate(messages, before + 1):
        message.version, message.versions = number, before + len(messages)


def _preview(parts: Sequence[Part]) -> str:
    return Truncator(" ".join(text_of(parts)[:400].split())).chars(PREVIEW_LENGTH)
