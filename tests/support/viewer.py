"""Folds frames as a client does, to prove that a snapshot plus its events equals a later snapshot."""

import json
from contextlib import contextmanager

from threads.log.backlog import read_backlog

ENVELOPE = ("type", "thread", "seq")


class Viewer:
    """What a client knows of one thread. A frame that comes out of order fails the test."""

    def __init__(self, lean=False):
        self.lean = lean
        self.seq = None
        self.fields = {}
        self.frames = []
        self.closed = None
        self._messages = {}

    @property
    def messages(self):
        """The branch in order, then queued prompts as they came."""
        return sorted(self._messages.values(), key=lambda m: (m["position"] is None, m["position"] or 0))

    @property
    def said(self):
        return [(message["text"], message["status"]) for message in self.messages]

    def of_type(self, kind):
        return [frame for frame in self.frames if frame["type"] == kind]

    def read(self, frames):
        for frame in frames:
            self.fold(json.loads(frame.text))
        return self

    def fold(self, frame):
        self.frames.append(frame)
        kind = frame["type"]
        body = json.loads(json.dumps({name: frame[name] for name in frame if name not in ENVELOPE}))
        if kind == "closed":
            self.closed = body["reason"]
        elif kind == "snapshot":
            self.seq, self.closed = frame["seq"], None
            self._messages = {message["id"]: self._received(message) for message in body.pop("messages")}
            # A client reads its role from `members`, and keeps the earlier pages that it has.
            self.fields = {name: body[name] for name in body if name not in ("role", "ratings", "earlier")}
        elif "seq" in frame:
            assert not self.closed, f"{kind} came after the feed was closed"
            assert frame["seq"] == self.seq + 1, f"{kind} {frame['seq']} came after {self.seq}"
            self.seq += 1
            self._apply(kind, body)

    def assert_equals(self, later):
        assert (self.seq, self.fields) == (later.seq, later.fields)
        assert self.messages == later.messages

    def _apply(self, kind, body):
        if kind in ("thread.updated", "plan.updated"):
            self.fields |= body
        elif kind == "message.saved":
            assert not self.lean, "a lean feed sent a whole message"
            self._messages[body["message"]["id"]] = body["message"]
        elif kind in ("message.added", "message.changed"):
            assert self.lean, f"{kind} came without being asked for"
            if kind == "message.added":
                self._messages[body["message"]["id"]] = self._received(body["message"])
            elif message := self._messages.get(body["id"]):
                self._change(message, body)
        elif kind == "message.removed":
            del self._messages[body["id"]]
        elif kind == "message.delta":
            message = self._messages[body["id"]]
            assert message["status"] == "streaming", "a delta came after its message had ended"
            if body["part"] == len(message["parts"]):
                message["parts"].append({"type": body["kind"], "text": ""})
            message["parts"][body["part"]]["text"] += body["text"]
            with_text(message)

    def _received(self, message):
        assert ("text" in message) != self.lean
        return with_text(message) if self.lean else message

    def _change(self, message, body):
        message.update(body.get("fields", {}))
        for values in body.get("amended", ()):
            *_, call = (p for p in message["parts"] if p["type"] == "tool_call" and p["id"] == values["id"])
            call.update(values)
            for name in [name for name in values if values[name] is None]:
                del call[name]
        message["parts"] += body.get("added", ())
        with_text(message)


def with_text(message):
    message["text"] = "".join(part["text"] for part in message["parts"] if part["type"] == "text")
    return message


def look(thread, user, lean=False):
    """A viewer who opens the thread now."""
    return Viewer(lean).read(read_backlog(thread, user.pk, None, lean))


@contextmanager
def watching(thread, user):
    """After the block, the viewer has folded its events alone, and agrees with a fresh snapshot.

    So has a second one, on a lean feed.
    """
    viewer, lean = look(thread, user), look(thread, user, lean=True)
    viewer.frames.clear()
    yield viewer
    viewer.read(read_backlog(thread, user.pk, viewer.seq))
    lean.read(read_backlog(thread, user.pk, lean.seq, lean=True))
    later = look(thread, user)
    viewer.assert_equals(later)
    lean.assert_equals(later)


@contextmanager
def unchanged(thread, user):
    with watching(thread, user) as viewer:
        yield
    assert viewer.frames == []
