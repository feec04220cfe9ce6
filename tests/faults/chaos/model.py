"""A model that streams, calls tools and starts subagents, as each prompt's first word tells it to."""

import itertools
import re
import time
from contextlib import contextmanager

from tests.support.model_server import SUMMARY_MODEL, Handler, ModelServer, Reply

KINDS = ("answer", "tool loop", "tool call", "subagent", "compaction", "upload")
"""Of work, during each of which some kill has to land."""
ORDER = re.compile(r"^(?:owner: )?(Talk|Loop|Delegate|Help|Fill|Read) (\S+)", re.MULTILINE)
KIND_OF_ORDER = {"Loop": "tool loop", "Help": "subagent"}
DEEDS = {"Loop": 3, "Help": 1}
TOKEN_SECONDS = 0.03


def script(number):
    """The pieces of the model's text with this number."""
    return [f"Answer {number}:", *(f" {number}é{word}" for word in range(2 + number * 7 % 11))]


class Activity:
    """The work that each node has under way, as its other end sees it."""

    def __init__(self):
        self._open = {}

    @contextmanager
    def of(self, port, kind):
        self._open[key := object()] = port, kind
        try:
            yield
        finally:
            del self._open[key]

    def at(self, port):
        return {kind for where, kind in list(self._open.values()) if where == port}


class PacedHandler(Handler):
    def play(self, reply):
        """Each node has its port for an API key."""
        with self.server.activity.of(int(self.headers["Authorization"].split()[-1]), reply.marker):
            super().play(reply)

    def stream(self, text):
        super().stream(text)
        if '"content"' in text:
            time.sleep(TOKEN_SECONDS)


class BusyModel(ModelServer):
    """Every text has a number, from which the whole of it follows. A deed that failed is asked for again."""

    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = PacedHandler
        self.activity = Activity()
        self._numbers = itertools.count()

    def reply_to(self, request):
        order, subject, results = _latest_order(request["messages"])
        summary = request["model"] == SUMMARY_MODEL
        reply = Reply("compaction" if summary else KIND_OF_ORDER.get(order, "answer"))
        for piece in script(next(self._numbers)):
            reply.send(piece)
        if summary:
            return reply.finish()
        done = sum(result.startswith("Done") or "rejected" in result for result in results)
        if done < DEEDS.get(order, 0) and len(results) < 8:
            reply.call("do", {"deed": f"{subject}/{done}"})
        elif order == "Delegate" and not results:
            for helper in "ab":
                reply.call("spawn_agent", {"task": f"Help {subject}{helper}"})
        return reply.finish()

    def handle_error(self, request, address):
        """A killed server leaves its request half sent."""


def _latest_order(messages):
    """Its word, its subject and the tools' results since."""
    results = []
    for message in reversed(messages):
        if message["role"] == "tool":
            results.append(message["content"])
        elif message["role"] == "user" and (order := ORDER.search(message["content"])):
            return *order.groups(), results
    return None, None, results
