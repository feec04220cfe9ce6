"""The tools that find and read threads."""

import orjson
from django.db.models import Exists, OuterRef, Q
from pydantic import Field

from threads.log.pages import read_message, read_page
from threads.log.searching import Match, find
from threads.log.shapes import Shape, message_shape, time_shape
from threads.log.transactions import reading
from threads.mcp_server.caller import Caller
from threads.mcp_server.tool import RESULT_CHARACTERS, Limit, Listing, Position, Text, Tool, piece_of
from threads.models import Member, Message, Thread
from threads.projects.access import project_membership
from threads.search.indexing import written_text

MESSAGE_CHARACTERS = 10_000
QUEUED_CHARACTERS = 200
"""Every queued message is on the latest page, however many there are."""


class SearchThreads(Listing):
    """Search your threads for a few keywords, best first. Without a query, list them, latest first."""

    query: Text = ""
    project: Text | None = Field(None, description="Only in the project with this id.")

    def run(self, caller: Caller) -> Shape:
        members = Member.objects.listed_for(caller.user.pk)
        if self.project is not None:
            members = members.filter(thread__project=project_membership(self.project, caller.user).project_id)
        if not self.query.strip():
            latest = list(members.order_by("-active_at", "id")[self.window])
            return self.page(latest, lambda member: _head(caller, member.thread))
        few = self.project is not None
        among = (
            Q(id__in=members.values("thread_id")) if few else Exists(members.filter(thread=OuterRef("id")))
        )
        reader = None if few else caller.user.pk
        matches = find(Thread.objects.filter(among), self.query, self.limit + 1, self.offset, reader=reader)
        return self.page(matches, lambda match: _head(caller, match.thread) | _excerpt(match))


class ReadThread(Tool):
    """Read the latest messages of a thread, oldest first. `next` leads to earlier ones.

    A long message has `rest`, the arguments with which read_message gives what follows.
    """

    thread: Text
    limit: Limit = 20
    before: Position | None = Field(None, description="Only messages before this position.")

    def run(self, caller: Caller) -> Shape:
        thread = caller.readable_thread(self.thread)
        with reading():
            thread.refresh_from_db()
            page = read_page(thread, self.before, self.limit)
        shown: list[Shape] = []
        room, earlier = RESULT_CHARACTERS, page.earlier
        for message in reversed(page.messages):
            shape = _message(message)
            if message.position is not None and (room := room - len(shape["text"])) < 0:
                earlier = message.position + 1
                break
            shown.append(shape)
        return _head(caller, thread) | {
            "question": thread.question,
            "messages": shown[::-1],
            "next": {"before": earlier} if earlier else None,
        }


class ReadMessage(Tool):
    """Read one message of a thread in full, from any branch."""

    thread: Text
    message: Text
    start: Position = Field(0, description="The character to begin with.")
    parts: bool = Field(
        False, description="Give all its parts as JSON: reasoning, tool calls and results too."
    )

    def run(self, caller: Caller) -> Shape:
        message = read_message(caller.readable_thread(self.thread), self.message)
        parts: list[Shape] = [dict(part) for part in message["parts"]]
        text = orjson.dumps(parts).decode() if self.parts else written_text(parts)
        return {"role": message["role"], "author": message["author"], "status": message["status"]} | piece_of(
            text, self.start
        )


def _head(caller: Caller, thread: Thread) -> Shape:
    return {
        "thread": thread.id,
        "title": thread.label,
        "status": thread.status,
        "agent": thread.agent,
        "project": thread.project_id,
        "active_at": time_shape(thread.active_at),
        "url": caller.url_of(thread.id),
    }


def _excerpt(match: Match) -> Shape:
    return {
        "message": match.message.id if match.message else None,
        "file": match.file,
        "excerpt": "".join(segment["text"] for segment in match.snippet),
    }


def _message(message: Message) -> Shape:
    whole, text = message_shape(message), written_text(message.parts)
    most = QUEUED_CHARACTERS if message.position is None else MESSAGE_CHARACTERS
    rare = {
        "rest": {"message": message.id, "start": most} if len(text) > most else None,
        "tools_called": [part["name"] for part in whole["parts"] if part["type"] == "tool_call"],
        "notices": [part["text"] for part in whole["parts"] if part["type"] == "notice"],
        "attachments": [{"file": each["id"], "name": each["name"]} for each in whole["attachments"]],
        "mentions": whole["mentions"],
        "note": whole["note"],
        "ending": whole["ending"],
        "error": whole["error"],
    }
    return {
        "message": message.id,
        "position": message.position,
        "role": whole["role"],
        "author": whole["author"],
        "status": whole["status"],
        "created_at": whole["created_at"],
        "text": text[:most],
    } | {name: value for name, value in rare.items() if value}
