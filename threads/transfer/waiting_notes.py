"""An export made during an answer holds queued messages. The notes among them have been read already."""

from collections.abc import Sequence

from threads.models import Message
from threads.transfer.values import Object


def with_waiting_notes(messages: Sequence[Object]) -> list[Object]:
    """Without the queued prompts, and with the queued notes at the end of the active branch."""
    kept = [message for message in messages if message.get("status") != Message.Status.QUEUED]
    placed = [message for message in kept if isinstance(message.get("position"), int)]
    leaf = max(placed, key=lambda message: message["position"], default={"position": -1})
    for message in messages:
        if message.get("status") == Message.Status.QUEUED and message.get("note") is True:
            place = {"parent": leaf.get("id"), "position": leaf["position"] + 1}
            leaf = {**message, **place, "status": Message.Status.COMPLETE}
            kept.append(leaf)
    return kept
