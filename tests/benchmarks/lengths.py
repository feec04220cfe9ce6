"""Opening a thread of 10,000 messages and starting its next turn, against a thread of 100."""

import json
import tempfile
from functools import partial

from tests.benchmarks.figures import Figure
from tests.benchmarks.stocked import medians, milliseconds, settle, stock
from tests.support.client import next_frame
from tests.support.model_server import ModelServer
from tests.support.server import Site
from tests.support.services import Postgres

SHORT, LONG = 100, 10_000
KEPT = 20
"""Both threads are compacted up to this many messages, so the model is sent as much of either."""
FACTOR = 2

_COMPACT = f"""
from threads.actions.summaries import compact_thread
from threads.models import Thread
for thread in Thread.objects.all():
    through = thread.messages.branch().reverse()[{KEPT}]
    compact_thread(thread.id, through.id, "What was said. " * 100, "scripted")
"""


def length(options):
    yield from _on("SQLite")
    with Postgres() as postgres:
        yield from _on("PostgreSQL", DATABASE_URL=postgres.new_database())


def _on(database, **settings):
    with tempfile.TemporaryDirectory(prefix="agentsite-length-") as folder, ModelServer() as model:
        site = Site(folder, model, **settings)
        user = stock(site, {"owner": [SHORT, LONG]})[0]["owner"]
        compacted = site.run("shell", "--no-imports", "-c", _COMPACT)
        assert compacted.returncode == 0, compacted.stderr
        with site, user.socket() as socket:
            settle(site)
            listed = sorted(user.get("threads/")["results"], key=lambda t: t["compaction"]["position"])
            for name, measure in {
                "opening it": partial(_opening, socket),
                "its latest messages over REST": partial(milliseconds, user.messages),
                "prompt to first token, once compacted": partial(_prompting, socket, user),
            }.items():
                short, long = medians(measure, *(thread["id"] for thread in listed))
                label = f"{database}, a thread of {LONG:,} messages: {name}"
                yield Figure(label, long, "ms", short, FACTOR * short)
        assert max(len(request["messages"]) for request in model.requests) < SHORT


def _opening(socket, thread):
    time = milliseconds(_ask, socket, "snapshot", {"type": "open", "thread": thread})
    _close(socket, thread)
    return time


def _prompting(socket, user, thread):
    _ask(socket, "snapshot", {"type": "open", "thread": thread})
    time = milliseconds(_ask, socket, "message.delta", {"type": "prompt", "thread": thread, "text": "Go on."})
    assert user.wait_idle(thread)[-1]["status"] == "complete"
    _close(socket, thread)
    return time


def _ask(socket, awaited, frame):
    socket.send(json.dumps(frame))
    next_frame(socket, awaited)


def _close(socket, thread):
    socket.send(json.dumps({"type": "close", "thread": thread, "ref": "close"}))
    while next_frame(socket, "ack").get("ref") != "close":
        pass
