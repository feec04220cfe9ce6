"""People who prompt and upload, and viewers who remember all that they were shown."""

import copy
import http.client
import json
import random
import threading
from collections import defaultdict
from contextlib import closing

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from websockets.exceptions import WebSocketException

from tests.faults.chaos.audit import is_kept
from tests.support.client import PATIENCE
from tests.support.viewer import Viewer

LINK_FAULTS = (OSError, http.client.HTTPException, WebSocketException)
PAUSE = 0.05
BACKLOG = 2
UPLOAD_CHANCE = 0.15
FILLING = " and so on" * 900
LARGE_BYTES = 3 * 2**20
"""More than Django keeps in memory."""


class Worker(threading.Thread):
    """Takes `step` again and again, each time with one of the servers, until told to stop."""

    def __init__(self, clients, seed):
        super().__init__(daemon=True)
        self.stopping = threading.Event()
        self.problems = []
        self._clients, self._random = clients, random.Random(seed)

    def run(self):
        while not self.stopping.wait(PAUSE):
            try:
                self.step(self._random.choice(self._clients))
            except LINK_FAULTS:
                pass
            except Exception as error:
                self.problems.append(f"{type(self).__name__}: {error!r}")


class Prompter(Worker):
    """Keeps a thread's queue filled. A prompt that got no reply is sent again under the same id."""

    def __init__(self, clients, seed, thread, order, viewer, activity):
        super().__init__(clients, seed)
        self.thread, self._order, self._viewer, self._activity = thread, order, viewer, activity
        self.accepted, self.uploads = [], {}
        self._file = None

    @property
    def next_text(self):
        return f"{self._order} {self.thread}/{len(self.accepted)}" + FILLING * (self._order == "Fill")

    def step(self, client):
        begun = {m["id"] for m in self._viewer.latest if m["role"] == "user" and m["status"] != "queued"}
        recent = [id for id, *_ in self.accepted[-BACKLOG:]]
        if len(recent) == BACKLOG and not begun.intersection(recent):
            return
        if self._order == "Read" and not self._file:
            if self._random.random() < UPLOAD_CHANCE:
                self._upload(client)
            return
        files = [self._file] if self._file else []
        body = {"text": self.next_text, "client_id": str(len(self.accepted)), "attachments": files}
        response = client.request("POST", f"threads/{self.thread}/messages/", body)
        assert response.status in (202, 503), f"a prompt got {response.status}: {response.text[:200]}"
        if response.status == 202:
            self.accepted.append((response.json()["message"]["id"], body["text"], files))
            self._file = None

    def _upload(self, client):
        large = self._random.random() < 0.3
        data = self._random.randbytes(LARGE_BYTES) if large else f"Note {self._random.random()}".encode()
        body = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile("note.txt", data)})
        headers = client.headers | {"Content-Type": MULTIPART_CONTENT}
        with closing(http.client.HTTPConnection("127.0.0.1", client.port, timeout=PATIENCE)) as link:
            link.connect()
            with self._activity.of(client.port, "upload"):
                link.request("POST", f"/api/v1/threads/{self.thread}/attachments/", body, headers)
                response = link.getresponse()
                text = response.read()
        assert response.status in (201, 503), f"an upload got {response.status}: {text[:200]}"
        if response.status == 201:
            self._file = json.loads(text)["id"]
            self.uploads[self._file] = data


class Approver(Worker):
    """Is asked whether a deed that was cut off may be done again, and decides by chance."""

    def __init__(self, clients, seed, watcher):
        super().__init__(clients, seed)
        self._watcher, self._decisions = watcher, {}

    @property
    def approved(self):
        return {call for call, decision in self._decisions.items() if decision == "once"}

    def step(self, client):
        for thread in self._watcher.roots:
            if question := self._watcher.viewers[thread].fields.get("question"):
                decision = self._decisions.setdefault(
                    question["call"], self._random.choice(["once", "reject"])
                )
                body = {"question": question["id"], "text": decision}
                response = client.request("POST", f"threads/{thread}/answer/", body)
                assert response.status in (200, 409, 503), f"a decision got {response.status}"


class Onlooker(Viewer):
    """Remembers every part that it has shown."""

    def __init__(self, lean):
        super().__init__(lean)
        self.seen = defaultdict(list)
        """By message and place, each form that a part has had and not since added to."""
        self.latest = []
        """The last messages, for other Python threads to read."""

    def fold(self, frame):
        super().fold(frame)
        self.frames.clear()
        messages = self.messages
        self.latest = messages[-12:]
        touched = frame.get("id") or frame.get("message", {}).get("id")
        for message in messages:
            if message["id"] == touched or frame["type"] == "snapshot":
                for place, part in enumerate(message["parts"]):
                    forms = self.seen[message["id"], place]
                    if part not in forms:
                        forms[:] = [*(form for form in forms if not is_kept(form, part)), copy.deepcopy(part)]


class Watcher(Worker):
    """A tab on every thread and its subagents. It mostly comes back from its cursor, else with a snapshot."""

    def __init__(self, clients, seed, threads, *, lean):
        super().__init__(clients, seed)
        self.roots, self.lean = threads, lean
        self.viewers = {thread: Onlooker(lean) for thread in threads}
        self.frames = 0

    def step(self, client):
        with client.socket(close_timeout=0.1, compression=None) as socket:
            for thread, viewer in list(self.viewers.items()):
                if thread in self.roots or viewer.fields.get("status") != "idle":
                    self._open(socket, thread)
            while not self.stopping.is_set():
                try:
                    frame = json.loads(socket.recv(2 * PAUSE))
                except TimeoutError:
                    continue
                if frame["type"] in ("closed", "error"):
                    return
                if "seq" in frame:
                    self._show(socket, frame)

    def _open(self, socket, thread):
        seq = self.viewers[thread].seq
        cursor = {"after": seq} if seq is not None and self._random.random() < 0.8 else {}
        socket.send(json.dumps({"type": "open", "thread": thread, **cursor, "lean": self.lean}))

    def _show(self, socket, frame):
        viewer = self.viewers[frame["thread"]]
        try:
            viewer.fold(frame)
        except Exception:
            viewer.seq = None
            raise
        self.frames += 1
        if frame["type"] != "message.delta":
            children = {part.get("child") for message in viewer.messages for part in message["parts"]}
            unknown = children - {None, *self.viewers}
            self.viewers |= {child: Onlooker(self.lean) for child in unknown}
            for child in unknown:
                self._open(socket, child)
