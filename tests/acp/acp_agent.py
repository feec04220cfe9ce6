"""Sets up agent.js as an ACP agent, and reads what it has logged."""

import json
import shlex
from pathlib import Path

import psutil
import pytest

from tests.acp.schema import assert_valid
from threads.actions.prompts import prompt
from threads.actions.threads import create_thread
from threads.models import Agent
from threads.models.secrets import Secret

KEY = "sk-the-agents-own-key"
ALL_KINDS = ["allow_always", "allow_once", "reject_always", "reject_once"]


def command(*flags):
    return shlex.join(["node", str(Path(__file__).with_name("agent.js")), *flags])


def script(*steps):
    return json.dumps(steps)


def call(id, title, **fields):
    return ["update", {"sessionUpdate": "tool_call", "toolCallId": id, "title": title, **fields}]


def progress(id, **fields):
    return ["update", {"sessionUpdate": "tool_call_update", "toolCallId": id, **fields}]


def ask(id, title, kinds=ALL_KINDS, **fields):
    return ["ask", {"toolCallId": id, "title": title, **fields}, kinds]


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Logs:
    def __init__(self, folder):
        self.folder = folder

    @property
    def pids(self):
        """Of each process that was started, the latest to write last."""
        return [
            int(log.stem) for log in sorted(self.folder.glob("*.log"), key=lambda log: log.stat().st_mtime_ns)
        ]

    @property
    def alive(self):
        return list(filter(is_alive, self.pids))

    def entries(self, kind, *pids):
        texts = [(self.folder / f"{pid}.log").read_text() for pid in pids or self.pids]
        return [
            entry[kind] for text in texts for entry in map(json.loads, text.split("\n")[:-1]) if kind in entry
        ]

    def heard(self, method):
        return [message["params"] for message in self.entries("heard") if message.get("method") == method]

    @property
    def told(self):
        """The texts of the last prompt."""
        return [block.get("text") for block in self.heard("session/prompt")[-1]["prompt"]]

    def assert_valid(self):
        for pid in self.pids:
            if heard := self.entries("heard", pid):
                assert_valid(heard, self.entries("said", pid))


class Chat:
    """A thread with the agent, open in a tab."""

    def __init__(self, live, user, thread, tab):
        self.live, self.user, self.thread, self.tab = live, user, thread, tab
        self.viewer = tab.viewers[thread]

    @property
    def last(self):
        return self.viewer.messages[-1]

    async def do(self, action, *args, **kwargs):
        """Take an action that starts a turn, and wait until the tab knows of it."""
        started = len(self.viewer.of_type("turn.started"))
        await self.live.do(action, self.thread, self.user, *args, **kwargs)
        await self.tab.until(lambda: len(self.viewer.of_type("turn.started")) > started)
        await self.tab.until(lambda: self.viewer.fields["status"] != "idle")

    async def start(self, *steps):
        await self.do(prompt, script(*steps) if steps else "Hello")

    async def finished(self):
        await self.tab.sees_idle(self.thread)
        return self.last

    async def run(self, *steps):
        await self.start(*steps)
        return await self.finished()

    async def sees(self, text):
        await self.tab.until(lambda: self.last["text"] == text)

    async def question(self, after=None):
        await self.tab.until(lambda: self.viewer.fields["question"] not in (None, after))
        return self.viewer.fields["question"]


class AcpAgent(Logs):
    def __init__(self, live, owner, folder):
        super().__init__(folder)
        self.live, self.owner = live, owner

    async def define(self, **fields):
        await self.live.do(Agent.objects.update_or_create, name="coder", defaults=fields)

    async def chat(self, thread=None):
        thread = thread or str((await self.live.do(create_thread, self.owner, "Titled", "coder")).thread_id)
        return Chat(self.live, self.owner, thread, await self.live.tab(self.owner, thread))

    async def summarize(self, text="THE GIST"):
        (await self.live.model.next_call(background=True)).answer(text)

    def open_gate(self, name):
        (self.folder / name).touch()


@pytest.fixture
async def acp_agent(live, owner, tmp_path, monkeypatch):
    """Whatever a test does, all that the agent was sent must fit the protocol's schema."""
    monkeypatch.setattr("sessions_core.acp.process.CANCEL_SECONDS", 60)
    monkeypatch.setattr("sessions_core.programs.EXIT_SECONDS", 60)
    acp_agent = AcpAgent(live, owner, tmp_path)
    env = Secret.of(f"AGENT_KEY={KEY}")
    await acp_agent.define(
        title="Coder", instructions="", command=command("load"), folder=str(tmp_path), env=env
    )
    yield acp_agent
    acp_agent.assert_valid()
