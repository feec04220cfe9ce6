"""Turns an export's messages into a tree that keeps every rule of ours."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID, uuid5

from django.utils import timezone
from django.utils.translation import gettext as _

from sessions_core.agent.steps import result_of
from sessions_core.parts import Part, ToolCallPart, text_of
from threads.models import Message
from threads.transfer.actions import Conversation, Node
from threads.transfer.values import EARLIEST, Broken

MAX_VERSIONS = 1000
_UNFIT_IN_NAMES = re.compile(r"[^A-Za-z0-9_-]")

Children = defaultdict[str | None, list[Node]]


def families_of(conversation: Conversation, *, fold: bool) -> list[list[Node]]:
    """Groups of siblings, each after its parent's. With `fold`, an answer's steps become one message."""
    nodes = _parents_first(conversation.nodes)
    _date(conversation, nodes)
    leads_to = _rank(nodes, conversation.leaf)
    if fold:
        _fold(nodes)
    families: Children = defaultdict(list)
    shown_as: dict[str | None, str | None] = {None: None}
    for node in nodes:
        node.parent = shown_as[node.parent]
        shown_as[node.key] = node.key if node.role else node.parent
        if node.role:
            node.parts = _paired(node)
            node.model = node.model[:300] if node.role == Message.Role.ASSISTANT else ""
            families[node.parent].append(node)
    for family in families.values():
        if len(family) > MAX_VERSIONS:
            raise Broken(_("One of its messages has more than %d versions.") % MAX_VERSIONS)
        if fold:
            family.sort(key=lambda node: node.created_at or EARLIEST)
        max(reversed(family), key=lambda node: leads_to[node.key]).preferred = True
    return list(families.values())


def _parents_first(listed: Sequence[Node]) -> list[Node]:
    """A message whose parent is missing becomes a root."""
    by_key = {node.key: node for node in listed}
    children: Children = defaultdict(list)
    for node in by_key.values():
        node.parent = node.parent if node.parent in by_key else None
        children[node.parent].append(node)
    nodes = children[None]
    for node in nodes:
        nodes.extend(children[node.key])
    if len(nodes) < len(by_key):
        raise Broken(_("Its messages answer each other in a circle."))
    return nodes


def _date(conversation: Conversation, nodes: Sequence[Node]) -> None:
    """A message without a time has its parent's."""
    known = [node.created_at for node in nodes if node.created_at]
    conversation.created_at = conversation.created_at or min(known, default=timezone.now())
    times: dict[str | None, datetime] = {None: conversation.created_at}
    for node in nodes:
        node.created_at = times[node.key] = node.created_at or times[node.parent]


def _rank(nodes: Sequence[Node], leaf: str | None) -> dict[str, tuple[bool, datetime]]:
    """For each message: whether the active leaf is below it, and the latest time there."""
    ranks = {node.key: (node.key == leaf, node.created_at or EARLIEST) for node in nodes}
    for node in reversed(nodes):
        if node.parent is not None:
            ranks[node.parent] = max(ranks[node.parent], ranks[node.key])
    return ranks


def _fold(nodes: Sequence[Node]) -> None:
    """Hide what is empty, and hand reasoning and tool calls down to the text that they led to."""
    steps: dict[str | None, Node] = {}
    for node in nodes:
        if not node.parts:
            node.role = ""
        if node.role != Message.Role.USER and (step := steps.pop(node.parent, None)):
            if node.role:
                step.parts += node.parts
                node.parts, step.role = step.parts, ""
            else:
                steps[node.key] = step
        if node.role == Message.Role.ASSISTANT and not (node.parts and node.parts[-1]["type"] == "text"):
            steps[node.key] = node


def _paired(node: Node) -> list[Part]:
    """Providers refuse a history with a call that has no result, or the reverse, or an odd id or name."""
    if node.role == Message.Role.USER:
        return [{"type": "text", "text": text_of(node.parts)}]
    parts: list[Part] = []
    waiting: dict[str, ToolCallPart] = {}
    used: set[str] = set()

    def give_up(call: ToolCallPart) -> None:
        parts.append(result_of(call, "The export holds no result of this call.", is_error=True))

    for part in node.parts:
        if part["type"] == "tool_result":
            if call := waiting.pop(part["id"], None):
                parts.append({**part, "id": call["id"], "name": call["name"]})
        elif part["type"] == "tool_call":
            if earlier := waiting.pop(part["id"], None):
                give_up(earlier)
            waiting[part["id"]] = part
            if not 0 < len(part["id"]) <= 64 or part["id"] in used or _UNFIT_IN_NAMES.search(part["id"]):
                part["id"] = "call_" + uuid5(UUID(int=len(parts)), node.key).hex
            part["name"] = _UNFIT_IN_NAMES.sub("_", part["name"][:64]) or "tool"
            used.add(part["id"])
            parts.append(part)
        else:
            parts.append(part)
    for unanswered in waiting.values():
        give_up(unanswered)
    return parts
