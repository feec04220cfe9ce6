"""A model that streams, people who prompt and viewers who remember all that they were shown."""

import http.client
import itertools
import json
import queue
import random
import threading
import time
from collections import defaultdict

from websockets.exceptions import WebSocketException

from tests.faults.chaos.audit import script
from tests.support.model_server import ModelServer, Reply
from tests.support.viewer import Viewer

LINK_FAULTS = (OSError, http.client.HTTPException, WebSocketException)
PAUSE = 0.1
BACKLOG = 3


class Paced(queue.Queue):
    def get(self, *args, **kwargs):
        time.sleep(0.03)
        return super().get(*args, **kwargs)


class StreamingModel(ModelServer):
    """Every answer has a number, from which its whole text follows."""

    def __init__(self):
        super().__init__()
        self._numbers = itertools.count()

    def reply_to(self, request):
        reply = Reply()
        reply.steps = Paced()
        for piece in script(next(self._numbers)):
            reply.send(piece)
        return reply.finish()

    def handle_error(self, request, address):
        """A killed server leaves its request half sent."""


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

    def __init__(self, clients, seed, thread, watcher):
        super().__init__(clients, seed)
        self.thread, self._watcher = thread, watcher
        self.accepted = []

    def step(self, client):
        if len(self.accepted) - self._watcher.started(self.thread) >= BACKLOG:
            return
        text = f"Prompt {len(self.accepted)}"
        body = {"text": text, "client_id": text}
        response = client.request("POST", f"threads/{self.thread}/messages/", body)
        assert response.status in (202, 503), f"a prompt got {response.status}: {response.text[:200]}"
        if response.status == 202:
            self.accepted.append((response.json()["message"]["id"], text))


class Watcher(Worker):
    """A tab on every thread. It comes back from its cursor, or else with a new snapshot."""

    def __init__(self, clients, seed, threads, *, resumes):
        super().__init__(clients, seed)
        self.viewers = {thread: Viewer() for thread in threads}
        self.seen = defaultdict(set)
        """For each message, every text that it has shown and not since added to."""
        self.deltas = 0
        self._resumes = resumes
        self._begun = defaultdict(set)

    def started(self, thread):
        return len(self._begun[thread])

    def step(self, client):
        with client.socket(close_timeout=0.1) as socket:
            for thread, viewer in self.viewers.items():
                cursor = {"after": viewer.seq} if self._resumes and viewer.seq is not None else {}
                socket.send(json.dumps({"type": "open", "thread": thread, **cursor}))
            while not self.stopping.is_set():
                try:
                    frame = json.loads(socket.recv(PAUSE))
                except TimeoutError:
                    continue
                if frame["type"] in ("closed", "error"):
                    return
                if "seq" in frame:
                    self._show(frame)

    def _show(self, frame):
        viewer = self.viewers[frame["thread"]]
        try:
            viewer.fold(frame)
        except Exception:
            viewer.seq = None
            raise
        viewer.frames.clear()
        self.deltas += frame["type"] == "message.delta"
        for message in viewer.messages if frame["type"] == "snapshot" else viewer.messages[-BACKLOG - 4 :]:
            text, earlier = message["text"], self.seen[message["id"]]
            self.seen[message["id"]] = {text} | {old for old in earlier if not text.startswith(old)}
            if message["role"] == "user" and message["status"] != "queued":
                self._begun[frame["thread"]].add(message["id"])
