"""Tools and calls for the tests of the agent."""

import asyncio
import json
from itertools import count

import pytest

from sessions_core.tools import functions, tool
from threads.models import Agent

_ids = count()


def call_to(name, **arguments):
    return {"type": "tool_call", "id": f"c{next(_ids)}", "name": name, "arguments": json.dumps(arguments)}


def results_in(call):
    """What the model is told about its last step's calls."""
    return [result["content"] for result in call.request.conversation[-1].results]


def offered(call):
    return {spec.name for spec in call.request.tools}


def configure(**fields):
    Agent.objects.filter(name="default").update(**fields)


class Mail:
    """A tool with an effect. Each call waits until `delivered` is set."""

    def __init__(self):
        self.sent = []
        self.delivered = asyncio.Event()
        self.delivered.set()


@pytest.fixture
def mail(monkeypatch):
    monkeypatch.setattr(functions, "_tools", {})
    mail = Mail()

    @tool
    async def send_mail(to: str) -> str:
        """Sends a mail."""
        mail.sent.append(to)
        await mail.delivered.wait()
        return f"Sent to {to}."

    return mail
