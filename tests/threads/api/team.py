"""One thread and five people, for tests that need no running server."""

import json
from dataclasses import dataclass
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from agentsite.accounts.models import Token, User
from sessions_core.ports import Outcome
from threads.actions import prompts, turns
from threads.actions.members import set_member
from threads.actions.threads import create_thread
from threads.log.change import changing
from threads.log.deltas import Append, Piece, append_deltas
from threads.models import Message, Role, Thread

AWKWARD = ["=1+1", "<b>bold</b>", '"; --', "two\r\nlines", "北京 😀", "../../x"]


class Person:
    def __init__(self, name=None):
        self.user = name and User.objects.create(username=name)
        self.client = Client(headers={"Authorization": f"Bearer {Token.issue(self.user)}"} if name else {})
        if name:  # So that no request's queries include the one that notes the token's use.
            self.user.tokens.update(last_used_at=timezone.now() + timedelta(days=1))

    def send(self, method, path, body=b"", **options):
        data = body if isinstance(body, bytes) else json.dumps(body)
        url = path if path.startswith("http") else f"/api/v1/{path}"
        return self.client.generic(method, url, data, **{"content_type": "application/json"} | options)

    def pages(self, path):
        while path:
            page = self.send("GET", path).json()
            yield page["results"]
            path = page["next"]


@dataclass
class Team:
    owner: Person
    editor: Person
    viewer: Person
    outsider: Person
    anonymous: Person

    def __post_init__(self):
        self.thread = create_thread(self.owner.user, "Plans").thread
        self.path = f"threads/{self.thread.id}/"
        for role in (Role.EDITOR, Role.VIEWER):
            set_member(self.thread.id, self.owner.user, role.value, role)

    @classmethod
    def create(cls):
        return cls(*map(Person, ["owner", "editor", "viewer", "outsider", None]))

    def ask(self, text, *pieces, finish=True):
        """A prompt, and an answer written as the journal writes one."""
        prompts.prompt(self.thread.id, self.owner.user, text)
        thread = Thread.objects.get(id=self.thread.id)
        answer = thread.messages.streaming().get()
        deltas = [Piece(str(answer.id), 0, "text", piece) for piece in pieces]
        append_deltas([Append(str(thread.id), thread.generation, 1, deltas)])
        if finish:
            with changing(thread.id) as change:
                turns.finish_turn(change, Outcome("end_turn"))
        return answer

    def fill(self, count):
        """A long branch: m0, m1…"""
        Message.objects.bulk_create(
            Message(
                thread=self.thread,
                position=number,
                role="user",
                author=self.owner.user,
                status="complete",
                parts=[{"type": "text", "text": f"m{number}"}],
            )
            for number in range(count)
        )
