"""Stored threads, and a runner's steps taken by hand."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.contrib.auth import get_user_model
from django.db.models import F

from sessions_core.ports import Outcome
from threads.actions import turns
from threads.actions.members import set_member
from threads.actions.prompts import prompt
from threads.actions.threads import create_thread
from threads.log.change import changing
from threads.log.deltas import Append, Piece, append_deltas
from threads.models import Event, Message, Role

PROCESS = uuid4()


@pytest.fixture
def owner(db):
    return get_user_model().objects.create(username="owner")


@pytest.fixture
def ann(db):
    """No member of anything, until a test makes her one."""
    return get_user_model().objects.create(username="ann")


@pytest.fixture
def thread(owner):
    return new_thread(owner)


def new_thread(user, title=""):
    return str(create_thread(user, title).thread_id)


def share(thread, owner, user, role=Role.EDITOR):
    set_member(thread, owner, user.username, role)


def age_events(thread):
    Event.objects.filter(thread_id=thread).update(created_at=F("created_at") - timedelta(hours=1))


class Running:
    """Claims the thread's ready turn."""

    def __init__(self, thread, process=PROCESS):
        with changing(thread) as change:
            self.claim = turns.claim_turn(change, turns.ready_turn(change), process, "scripted:model")
        self.message_id = str(Message.objects.streaming().get(thread_id=thread).id)
        self._writes = 0

    def append(self, text, part=0, kind="text"):
        self._writes += 1
        pieces = [Piece(self.message_id, part, kind, text)]
        return Append(self.claim.thread_id, self.claim.generation, self._writes, pieces)

    def say(self, text, part=0, kind="text"):
        return append_deltas([self.append(text, part, kind)])[0]

    def finish(self, outcome=None):
        with turns.claimed(self.claim) as change:
            turns.finish_turn(change, outcome or Outcome("end_turn"))


def answering(thread, user, text="So far"):
    """A turn in mid-answer to the prompt "Hi"."""
    prompt(thread, user, "Hi")
    running = Running(thread)
    running.say(text)
    return running


def converse(thread, user, exchanges):
    for _ in range(exchanges):
        answering(thread, user, "Hello").finish()
