"""Somebody who goes on with ordinary work in a process of their own, and notes each kind's longest wait."""

import itertools
import json
import multiprocessing
import threading
import time
from collections import defaultdict
from contextlib import ExitStack

from tests.benchmarks.paced_model import HOLD
from tests.support import client
from tests.support.client import next_frame
from tests.support.files import upload

ACCOUNTS = 4
"""They take turns, which keeps each within its rate of prompts."""
PAUSE = 0.3
PATIENCE = 120


class Bystander:
    """A context manager."""

    def __init__(self, accounts):
        self._pipe, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("fork").Process(target=_work, args=(accounts, theirs))

    def __enter__(self):
        self._process.start()
        return self

    def __exit__(self, *error):
        self._process.kill()
        self._process.join()

    def longest_waits(self):
        """In seconds, by kind, since the last call. It covers at least one whole round of the work."""
        self._pipe.send(None)
        assert self._pipe.poll(PATIENCE), "the bystander got no answer"
        return self._pipe.recv()


def _work(accounts, pipe):
    client.PATIENCE = PATIENCE
    waits = defaultdict(list)
    with ExitStack() as stack:
        desks = [_open_thread(stack, account) for account in accounts]
        threading.Thread(target=_follow, args=(*_open_thread(stack, accounts[0]), waits), daemon=True).start()
        for desk in itertools.cycle(desks):
            asked = pipe.poll(PAUSE)
            _round(*desk, waits)
            if asked and waits["token"]:
                pipe.recv()
                pipe.send({kind: max(waits.pop(kind)) for kind in list(waits)})


def _open_thread(stack, account):
    socket, thread = stack.enter_context(account.socket()), account.new_thread(title="Ordinary")
    socket.send(json.dumps({"type": "open", "thread": thread}))
    next_frame(socket, "snapshot")
    return account, socket, thread


def _follow(account, socket, thread, waits):
    account.prompt(thread, "100000")
    while True:
        oldest = next_frame(socket, "message.delta")["text"].split()[0]
        waits["token"].append(time.monotonic() - float(oldest.partition("@")[2]))


def _round(account, socket, thread, waits):
    def note(kind, began):
        waits[kind].append(time.monotonic() - began)

    for kind, frame, outcome in (
        ("prompt", {"type": "prompt", "text": HOLD}, "message.delta"),
        ("Stop", {"type": "cancel"}, "turn.finished"),
    ):
        began = time.monotonic()
        socket.send(json.dumps(frame | {"thread": thread}))
        next_frame(socket, outcome)
        note(kind, began)
    began = time.monotonic()
    assert upload(account, "list.txt", b"Milk and bread").status == 201
    note("upload", began)
