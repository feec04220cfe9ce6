"""Drives `editor.js`, and through it the real `agentsite acp`."""

import itertools
import json
import os
import subprocess
import sys
import threading
from collections import defaultdict

import pytest

from tests.acp.schema import FOLDER, assert_valid
from tests.support.client import PATIENCE, Client

COMMAND = (sys.executable, "-m", "agentsite", "acp")
PLACE = {"cwd": "/project", "mcpServers": []}

_CREATE_TEAM = """
from django.contrib.auth.models import Group
from agentsite.accounts.models import Token, User
from threads.models import Agent
coder = User.objects.create(username="coder", is_staff=True, is_superuser=True)
group = Group.objects.create(name="coders")
coder.groups.add(group)
Agent.objects.create(name="wary", title="Wary", tools={"search_threads": "confirm"}).groups.add(group)
colleague = User.objects.create(username="colleague")
colleague.groups.add(group)
print(Token.issue(coder), Token.issue(colleague))
"""


@pytest.fixture(scope="session")
def team(site):
    """Two users who may use the agent `wary`, which needs approval to search. The first is staff."""
    made = site.run("shell", "--no-imports", "-c", _CREATE_TEAM)
    assert made.returncode == 0, made.stderr
    names = ("coder", "colleague")
    return [
        Client(site.port, name, None, token) for name, token in zip(names, made.stdout.split(), strict=True)
    ]


@pytest.fixture
def coder(team):
    return team[0]


@pytest.fixture
def colleague(team):
    return team[1]


@pytest.fixture(scope="package")
def editor(site, team, tmp_path_factory):
    with Editor(tmp_path_factory.mktemp("editor"), site.url, team[0].token, "--agent", "wary") as editor:
        yield editor


@pytest.fixture
def shared(coder, colleague):
    """The colleague's thread, in which the editor's user may write."""
    thread = colleague.new_thread(title="Shared", agent="wary")
    colleague.post(f"threads/{thread}/members/", username="coder", role="editor")
    return thread


class Editor:
    """On leaving it as a context manager, the bridge must exit cleanly, having sent only valid messages."""

    def __init__(self, folder, url, token, *arguments):
        self.reports = defaultdict(list)
        self._ids, self._news = itertools.count(), threading.Condition()
        self._process = subprocess.Popen(
            ["node", FOLDER / "editor.js", *COMMAND, "--url", url, *arguments],
            cwd=folder,
            env={"PATH": os.environ["PATH"], "HOME": str(folder), "AGENTSITE_TOKEN": token},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        self.call("initialize", protocolVersion=1)
        return self

    def __exit__(self, *error):
        self._process.stdin.close()
        try:
            assert self._process.wait(PATIENCE) == 0
        finally:
            self._process.kill()
        self._reader.join()
        self._process.stdout.close()
        assert_valid(self.wire("sent"), self.wire("received"))

    def wire(self, direction):
        """What the bridge has `sent` or `received`, in order."""
        return [json.loads(line) for line in self.reports[direction]]

    def wait(self, condition):
        with self._news:
            value = self._news.wait_for(condition, 2 * PATIENCE)
        assert value, self.reports["sent"][-10:]
        return value

    def start(self, method, **params):
        self._order(id=(id := next(self._ids)), method=method, params=params)
        return id

    def response(self, id):
        return self.wait(lambda: next((each for each in self.reports["response"] if each["id"] == id), None))

    def call(self, method, **params):
        response = self.response(self.start(method, **params))
        assert "error" not in response, response
        return response["result"]

    def error(self, method, **params):
        return self.response(self.start(method, **params))["error"]

    def new(self):
        return self.call("session/new", **PLACE)["sessionId"]

    def load(self, thread):
        self.call("session/load", sessionId=thread, **PLACE)
        return thread

    def prompt(self, thread, text, *blocks):
        return self.start(
            "session/prompt", sessionId=thread, prompt=[{"type": "text", "text": text}, *blocks]
        )

    def stop_reason(self, id):
        return self.response(id)["result"]["stopReason"]

    def cancel(self, thread):
        self._order(method="session/cancel", params={"sessionId": thread})

    def permissions(self, thread):
        return [asked for asked in self.reports["permission"] if asked["sessionId"] == thread]

    def permission(self, thread, index=0):
        return self.wait(lambda: self.permissions(thread)[index:])[0]

    def choose(self, asked, option):
        outcome = {"outcome": "selected", "optionId": option} if option else {"outcome": "cancelled"}
        self._order(permission=asked["number"], outcome=outcome)

    def updates(self, thread, kind=None):
        """As the SDK has parsed them."""
        updates = [each["update"] for each in self.reports["update"] if each["sessionId"] == thread]
        return [update for update in updates if kind in (None, update["sessionUpdate"])]

    def said(self, thread):
        return said(self.updates(thread))

    def wait_said(self, thread, *texts):
        self.wait(lambda: self.said(thread) == list(texts))

    def _order(self, **order):
        print(json.dumps(order), file=self._process.stdin, flush=True)

    def _read(self):
        for line in self._process.stdout:
            report = json.loads(line)
            with self._news:
                self.reports[report["kind"]].append(report["value"])
                self._news.notify_all()


def said(updates):
    """The text of each message, as an editor joins its chunks."""
    chunks = [update for update in updates if update["sessionUpdate"].endswith("_message_chunk")]
    messages = itertools.groupby(chunks, lambda chunk: chunk["messageId"])
    return ["".join(chunk["content"]["text"] for chunk in group).strip() for _, group in messages]
