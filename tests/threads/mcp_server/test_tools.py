"""Each tool, through the route and the library's server, without a running site."""

import json
from datetime import UTC, datetime

import pytest
from django.test import Client

from agentsite.accounts.models import Token
from sessions_core.ports import Hold, Pause
from tests.support.stored import Running
from threads.actions import steps, turns
from threads.actions.notes import note
from threads.actions.questions import pause_turn
from threads.actions.threads import create_thread
from threads.knowledge.models import Block, Document, Stage
from threads.mcp_server.protocol import TOOLS
from threads.models import Agent, Role, Thread, Turn
from threads.projects.actions import create_project
from threads.usage.models import Quota

ROLES = ("owner", "editor", "viewer", "outsider")


def rpc(client, method, params=None, path="/mcp/", **headers):
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}
    return client.post(path, body, "application/json", headers={"Accept": "application/json"} | headers)


def call(client, tool, **arguments):
    result = rpc(client, "tools/call", {"name": tool, "arguments": arguments}).json()["result"]
    shape = result["structuredContent"]
    assert json.loads(result["content"][0]["text"]) == shape
    assert result["isError"] == ("error" in shape)
    return shape


def pages(client, tool, **arguments):
    yield (page := call(client, tool, **arguments))
    while page["next"]:
        yield (page := call(client, tool, **arguments | page["next"]))


def outcomes(team, tool, **arguments):
    results = (call(getattr(team, role).client, tool, **arguments) for role in ROLES)
    return [result["error"]["code"] if "error" in result else "ok" for result in results]


@pytest.fixture
def project(team):
    project = create_project(team.owner.user, name="Office").project
    for role in (Role.EDITOR, Role.VIEWER):
        project.members.create(user=getattr(team, role.value).user, role=role, direct_role=role)
    return project


def stored_file(project, texts):
    file = Document.objects.create(project=project, name="a.txt", size=1, stage=Stage.READ)
    Block.objects.create(document=file, number=0, passages=[[None, "", text] for text in texts])
    return str(file.id)


def test_members_read_and_editors_write_and_an_outsider_learns_nothing(team, project):
    answer, thread = team.ask("Where is the fuse?", "In the cellar."), {"thread": str(team.thread.id)}
    read, write = ["ok", "ok", "ok", "not_found"], ["ok", "ok", "forbidden", "not_found"]
    assert outcomes(team, "read_thread", **thread) == read
    assert outcomes(team, "read_message", **thread, message=str(answer.id)) == read
    assert outcomes(team, "get_answer", **thread, prompt=str(answer.parent_id), wait_seconds=0) == read
    assert outcomes(team, "post_note", **thread, text="Noted") == write
    assert outcomes(team, "ask_agent", **thread, text="And?", wait_seconds=0) == write
    assert outcomes(team, "ask_agent", project=str(project.id), text="And?", wait_seconds=0) == write
    assert outcomes(team, "search_threads", project=str(project.id)) == read
    assert outcomes(team, "search_files", project=str(project.id), query="fuse") == read
    assert outcomes(team, "read_file", file=stored_file(project, ["Text"])) == read
    assert outcomes(team, "list_files", project=str(project.id)) == read
    for tool, arguments in [("search_threads", {"query": "cellar"}), ("list_projects", {})]:
        found = [call(getattr(team, role).client, tool, **arguments)["results"] for role in ROLES]
        assert [*map(len, found)] == [1, 1, 1, 0]


def test_a_message_is_not_reached_through_another_thread(team):
    answer, own = team.ask("Secret?", "Yes."), str(create_thread(team.outsider.user).thread_id)
    by_message = call(team.outsider.client, "read_message", thread=own, message=str(answer.id))
    by_prompt = call(team.outsider.client, "get_answer", thread=own, prompt=str(answer.parent_id))
    assert [by_message["error"]["code"], by_prompt["error"]["code"]] == ["not_found"] * 2


def test_a_private_agent_is_neither_listed_nor_asked_by_others(team):
    name = team.owner.send("POST", "agents/", {"title": "Mine", "based_on": "default"}).json()["name"]
    listed = [call(getattr(team, role).client, "list_agents")["results"] for role in ROLES]
    assert [name in [each["agent"] for each in agents] for agents in listed] == [True, False, False, False]
    assert outcomes(team, "ask_agent", agent=name, text="Hi", wait_seconds=0) == ["ok", *["invalid"] * 3]
    assert Turn.objects.get().agent == Agent.objects.get(name=name).name


def test_following_next_and_rest_gives_every_character_once(team, project):
    client, thread = team.viewer.client, str(team.thread.id)
    texts = [f"{number} 北京 " * 3_000 for number in range(7)]
    for text in texts:
        note(thread, team.owner.user, text)
    texts += ["Go on", "0123456789" * 7_500]
    answer = team.ask(*texts[-2:])
    read = []
    for page in pages(client, "read_thread", thread=thread, limit=5):
        read[:0] = page["messages"]
    for message in read:
        if "rest" in message:
            rest = pages(client, "read_message", thread=thread, **message["rest"])
            message["text"] += "".join(page["text"] for page in rest)
    assert [message["text"] for message in read] == texts
    reply = pages(client, "get_answer", thread=thread, prompt=str(answer.parent_id), wait_seconds=0)
    assert "".join(page["text"] for page in reply) == texts[-1]
    file = [*pages(client, "read_file", file=stored_file(project, texts[:7]))]
    assert (len(file) > 1, "".join(page["text"] for page in file)) == (True, "".join(texts[:7]))


@pytest.mark.parametrize("query", ["", "plans"])
def test_pages_of_threads_hold_each_once(team, query):
    made = {str(create_thread(team.outsider.user, f"Plans {number}").thread_id) for number in range(5)}
    for thread in made:
        note(thread, team.outsider.user, "Hello")
    found = pages(team.outsider.client, "search_threads", query=query, limit=2)
    assert sorted(each["thread"] for page in found for each in page["results"]) == sorted(made)


def test_an_agent_that_sleeps_is_waiting_and_says_until_when(team):
    asked = call(team.owner.client, "ask_agent", thread=str(team.thread.id), text="Later", wait_seconds=0)
    with turns.claimed(Running(team.thread.id).claim) as change:
        steps.add_parts(change, [{"type": "tool_call", "id": "nap", "name": "wait", "arguments": "{}"}])
        pause_turn(change, Pause(Hold(["nap"], until := datetime(2100, 1, 1, tzinfo=UTC))))
    got = call(
        team.owner.client, "get_answer", thread=asked["thread"], prompt=asked["prompt"], wait_seconds=0
    )
    assert (got["status"], datetime.fromisoformat(got["wakes_at"])) == ("waiting", until)


def test_a_prompt_over_quota_is_refused_and_leaves_no_thread(team):
    Quota.objects.create(user=team.owner.user, daily_tokens=0)
    assert call(team.owner.client, "ask_agent", text="Hi")["error"]["code"] == "quota_exceeded"
    assert Thread.objects.count() == 1


def test_bad_arguments_are_named(team):
    client, thread = team.owner.client, str(team.thread.id)
    assert "limit" in call(client, "read_thread", thread=thread, limit=0)["error"]["detail"]
    assert "titel" in call(client, "search_threads", titel="x")["error"]["detail"]
    assert call(client, "read_thread", thread="x\0")["error"]["code"] == "not_found"
    assert call(client, "search_threads", query='"\0*')["results"] == []
    assert call(client, "post_note", thread=thread, text=" ")["error"]["code"] == "invalid"
    assert "project" in call(client, "ask_agent", thread=thread, project="p", text="Hi")["error"]["fields"]
    assert "no tool" in rpc(client, "tools/call", {"name": "nothing"}).json()["error"]["message"]
    broken = client.post("/mcp/", b"{", "application/json", headers={"Accept": "application/json"})
    assert (broken.status_code, broken.json()["error"]["code"]) == (400, -32700)


def test_a_token_that_only_reads_gets_the_tools_that_only_read(team):
    client = Client(headers={"Authorization": f"Bearer {Token.issue(team.owner.user, read_only=True)}"})
    listed = rpc(client, "tools/list").json()["result"]["tools"]
    assert set(TOOLS) - {tool["name"] for tool in listed} == {"post_note", "ask_agent"}
    assert all(tool["annotations"]["readOnlyHint"] for tool in listed)
    assert call(client, "read_thread", thread=str(team.thread.id))["title"] == "Plans"
    for tool in ("post_note", "ask_agent"):
        assert call(client, tool, thread=str(team.thread.id), text="Hi")["error"]["code"] == "forbidden"
    assert not team.thread.messages.exists()


def test_only_the_live_token_of_an_active_person_gets_in(team):
    team.anonymous.client.force_login(team.owner.user)
    team.editor.user.tokens.all().delete()
    team.viewer.user.is_active = False
    team.viewer.user.save()
    for person in (team.anonymous, team.editor, team.viewer):
        refused = rpc(person.client, "tools/list")
        assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer")
    assert rpc(team.owner.client, "tools/list", Origin="https://elsewhere.example").status_code == 403
    assert rpc(team.owner.client, "tools/list", path="/mcp", Origin="http://testserver").status_code == 200
    assert team.owner.client.get("/mcp/").status_code == 405


@pytest.mark.urls("tests.host.urls")
def test_it_is_served_below_a_hosts_prefix(team):
    params = {"name": "read_thread", "arguments": {"thread": str(team.thread.id)}}
    result = rpc(team.owner.client, "tools/call", params, "/support/chat/mcp/").json()["result"]
    assert result["structuredContent"]["url"] == f"http://testserver/support/chat/t/{team.thread.id}/"
