"""Turns a feed's frames into session updates. No I/O."""

from collections import Counter
from dataclasses import dataclass

from agentsite.editor import updates
from agentsite.editor.updates import Json

FIELDS = ("title", "plan", "context", "question", "wakes_at", "members")
REASON_BY_STATUS = {"cancelled": "cancelled", "interrupted": "interrupted", "failed": "error"}


@dataclass(frozen=True, slots=True)
class Progress:
    """Where the reply to a prompt stands."""

    turn: str | None = None
    """None while the prompt is queued."""
    reason: str | None = None
    """None until the reply has ended."""
    error: Json | None = None


class Transcript:
    """The thread as the editor has been told it. Each frame gives the difference, so nothing comes twice."""

    def __init__(self) -> None:
        self.seq = -1
        self.branch: list[Json] = []
        self.fields: Json = {}
        self.own: dict[str, str] = {}
        """The text of each prompt that was typed in this editor since the last replay, by its `client_id`."""
        self._queued: set[str] = set()
        self._reasons: dict[str, str] = {}
        self._showings: Counter[str] = Counter()

    def has_whole(self, message_id: str | None, position: int) -> bool:
        return self._has(message_id, position) and self.branch[position]["status"] != "streaming"

    def fold(self, frame: Json) -> list[Json]:
        """A snapshot's messages must reach back to the root, or to a child of one that this `has_whole`."""
        if frame["type"] != "snapshot" and frame["seq"] <= self.seq:
            return []
        self.seq = frame["seq"]
        match frame["type"]:
            case "snapshot":
                return self._snapshot(frame)
            case "message.saved":
                return self._save(frame["message"])
            case "message.delta":
                return self._append(frame)
            case "thread.updated" | "plan.updated":
                return self._update(frame)
            case "message.removed":
                self._queued.discard(frame["id"])
            case "turn.finished":
                self._reasons[frame["turn"]] = frame["reason"]
        return []

    def replay(self) -> list[Json]:
        """Everything, for an editor that shows nothing."""
        self.own.clear()
        told = [update for message in self.branch for update in self._tell(None, message)]
        return [*told, *updates.fields({}, self.fields)]

    def asked_call(self) -> Json:
        """The tool call that the open question is about."""
        answer = self.branch[-1]
        return updates.tool_call(answer["parts"], self.fields["question"]["call"], self._key(answer))

    def progress(self, message_id: str) -> Progress:
        """Follows a prompt, or an answer, through steering and through turns that continue each other."""
        if message_id in self._queued:
            return Progress()
        if (last := self._find(message_id)) is None:
            return Progress(reason="cancelled")
        for message in self.branch[last["position"] + 1 :]:
            if message.get("note"):
                continue
            if message["turn"] != last["turn"] and not (_goes_on(last) and message["role"] == "assistant"):
                if last["role"] == "user" or _goes_on(last):  # Another version has taken the answer's place.
                    return Progress(reason="cancelled")
                break
            last = message
        reason = None if _goes_on(last) else self._reasons.get(last["turn"])
        return Progress(last["turn"], reason, last["error"])

    def _snapshot(self, frame: Json) -> list[Json]:
        messages = [message for message in frame["messages"] if message["position"] is not None]
        self._queued = {message["id"] for message in frame["messages"] if message["position"] is None}
        self.fields["members"] = frame["members"]
        told = [update for message in messages for update in self._save(message)]
        told += self._cut(messages[-1]["position"] + 1 if messages else 0)
        # The events that said why turns ended are gone, so each turn's last message has to.
        for turn, status in {message["turn"]: message["status"] for message in self.branch}.items():
            if status != "streaming":
                self._reasons.setdefault(turn, REASON_BY_STATUS.get(status, "end_turn"))
        return told + self._update(frame)

    def _save(self, message: Json) -> list[Json]:
        if (position := message["position"]) is None:
            if message["status"] == "queued":
                self._queued.add(message["id"])
            return []
        message = message | {"parts": [dict(part) for part in message["parts"]]}
        self._queued.discard(message["id"])
        if self._has(message["id"], position) and updates.extends(old := self.branch[position], message):
            self.branch[position] = message
            return self._tell(old, message)
        told = self._cut(position)
        self.branch.append(message)
        self._showings[message["id"]] += 1
        typed_here = self.own.get(message["client_id"]) == message["text"]
        return told if typed_here and self._showings[message["id"]] == 1 else told + self._tell(None, message)

    def _cut(self, position: int) -> list[Json]:
        """The protocol can't take a message back, so the editor's reader is told."""
        if (count := len(self.branch) - position) <= 0:
            return []
        del self.branch[position:]
        left = "message above is" if count == 1 else f"{count} messages above are"
        return [updates.note(f"The thread moved to another version. The last {left} no longer part of it.")]

    def _append(self, delta: Json) -> list[Json]:
        if (message := self._find(delta["id"])) is None:
            return []
        if delta["part"] == len(message["parts"]):
            message["parts"].append({"type": delta["kind"], "text": ""})
        message["parts"][delta["part"]]["text"] += delta["text"]
        return [updates.chunk(updates.CHUNK_BY_PART[delta["kind"]], self._key(message), delta["text"])]

    def _update(self, frame: Json) -> list[Json]:
        old, self.fields = self.fields, self.fields | {name: frame[name] for name in FIELDS if name in frame}
        return list(updates.fields(old, self.fields))

    def _tell(self, old: Json | None, message: Json) -> list[Json]:
        if message["role"] == "assistant":
            return list(updates.answer(old, message, self._key(message)))
        shared = len(self.fields["members"]) > 1
        return [] if old else [updates.prompt(message, self._key(message), signed=shared)]

    def _key(self, message: Json) -> str:
        """A message that returns with its branch is a new one to the editor, which still shows the first."""
        showings = self._showings[message["id"]]
        return str(message["id"]) if showings == 1 else f"{message['id']}.{showings}"

    def _has(self, message_id: str | None, position: int) -> bool:
        return 0 <= position < len(self.branch) and self.branch[position]["id"] == message_id

    def _find(self, message_id: str) -> Json | None:
        return next((message for message in reversed(self.branch) if message["id"] == message_id), None)


def _goes_on(message: Json) -> bool:
    return message["status"] == "interrupted" and not message["error"]
