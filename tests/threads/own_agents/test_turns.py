"""An own agent does no more than its user may, as things stand when the turn runs."""

from io import BytesIO

import pytest
from django.contrib.auth.models import Group

from tests.threads.runtime.agent import configure
from threads import public
from threads.actions.access import usable_agent
from threads.actions.members import set_member
from threads.actions.offers import with_model
from threads.knowledge.actions import add_file
from threads.knowledge.indexing import worker
from threads.knowledge.search.service import Searcher
from threads.models import Agent, Role
from threads.projects.actions import create_project, move_thread
from threads.projects.members import set_project_member
from threads.refusals import Forbidden, Invalid
from threads.runtime.toolsets import tools_for_turn
from threads.testing import Conversation, calls
from threads.tools.models import McpServer, McpTool


def policies(name, team):
    tools = tools_for_turn(usable_agent(name, team.owner.user.pk), team.thread)
    return {tool.spec.name: tool.policy for tool in tools}


def test_it_has_its_own_texts_and_model_and_the_bases_limits(team, make, settings):
    settings.AGENTSITE_MODELS = ["openai:big"]
    configure(instructions="Be kind.", max_steps=3, context_tokens=999)
    agent = usable_agent(make(model="openai:big"), team.viewer.user.pk)
    assert (agent.instructions, agent.model) == ("Be kind.\n\nBe terse.", "openai:big")
    assert (agent.max_steps, agent.context_tokens) == (3, None)


def test_it_has_the_bases_servers_and_policies_for_the_tools_on_its_list(team, make, mail):
    server = McpServer.objects.create(name="wiki")
    Agent.objects.get(name="default").mcp_servers.add(server)
    find = McpTool.objects.create(server=server, name="find", parameters={}, policy="confirm").qualified_name
    some, every, none = make(tools=["send_mail", find]), make(), make(tools=[])
    configure(tools={"send_mail": "deny"})
    assert policies(some, team) == {"send_mail": "deny", find: "confirm"}
    assert policies(every, team) == policies("default", team)
    assert policies(none, team) == {}


def test_a_tool_waits_for_the_approval_that_its_base_asks_for(team, make, mail):
    talk = Conversation(None, team.viewer.user, agent=make())
    configure(tools={"send_mail": "confirm"})
    assert talk.prompt("Write", calls("send_mail", to="bob"), "Sent.").question
    assert mail.sent == []
    assert (talk.approve().text, mail.sent) == ("Sent.", ["bob"])


def test_a_tool_waits_for_the_group_that_its_base_names(team, make, mail):
    talk = Conversation(None, team.viewer.user, agent=make(tools=["send_mail"]))
    group = Group.objects.create(name="Legal")
    group.user_set.add(team.outsider.user)
    configure(approvers={"send_mail": group.id})
    talk.prompt("Write", calls("send_mail", to="bob"), "Sent.")
    assert talk.thread.question["approvers"] == "Legal"
    with pytest.raises(Forbidden):
        talk.approve()
    assert mail.sent == []


@pytest.mark.parametrize("loss", ["model", "base", "command", "share"])
def test_a_right_that_is_lost_after_the_prompt_fails_the_turn(team, make, settings, loss):
    settings.AGENTSITE_MODELS = ["openai:big"]
    name = make(model="openai:big")
    talk = Conversation(None, team.viewer.user, agent=name)
    public.prompt(talk.thread.id, talk.user, "Hello")
    if loss == "model":
        settings.AGENTSITE_MODELS = []
    elif loss == "base":
        Agent.objects.get(name="default").groups.add(Group.objects.create(name="Few"))
    elif loss == "command":
        configure(command="coder")
    else:
        team.owner.send("DELETE", f"agents/{name}/members/viewer/")
    reason = {"model": "not on offer to you", "share": "not shared with you"}.get(loss, "based on an agent")
    with pytest.raises(AssertionError, match=reason):
        talk.run("Hi")
    if loss != "share":
        assert reason in team.viewer.send("GET", f"agents/{name}/").json()["problem"]


def test_a_thread_outlives_its_agent(team, make):
    name = make()
    team.owner.send("PATCH", team.path, {"agent": name})
    team.owner.send("DELETE", f"agents/{name}/")
    refused = team.owner.send("POST", f"{team.path}messages/", {"text": "Hi"})
    assert (refused.status_code, "deleted" in refused.json()["detail"]) == (400, True)
    team.owner.send("PATCH", team.path, {"agent": "default"})
    assert team.owner.send("POST", f"{team.path}messages/", {"text": "Hi"}).status_code == 202


def test_its_files_enter_a_thread_only_while_all_its_members_may_read_them(team, make):
    user = team.owner.user
    handbook, plans = (create_project(user, name).project_id for name in ("Handbook", "Plans"))
    add_file(handbook, user, "leave.txt", BytesIO(b"Thirty days of leave."))
    add_file(plans, user, "trip.txt", BytesIO(b"We leave on Monday."))
    worker.read_waiting()
    name = make(project=str(handbook))

    def read(talk, file="leave.txt"):
        return not talk.prompt("Read", calls("read_file", file=file), "Done.").results[-1].is_error

    hers, his = (Conversation(None, each.user, agent=name) for each in (team.owner, team.viewer))
    move_thread(hers.thread.id, user, plans)
    assert (read(hers), read(hers, "trip.txt"), read(his)) == (True, True, False)
    assert "can’t use the agent’s files" in str(his.thread.messages.last().parts)
    set_member(hers.thread.id, user, "editor", Role.VIEWER)
    assert not read(hers)
    set_project_member(handbook, user, "editor", Role.VIEWER)
    assert (read(hers), read(hers, "trip.txt")) == (True, False)

    both = {"project": str(handbook), "other_projects": [str(plans)], "attachments": []}
    found = Searcher().search(both | {"query": "leave", "limit": 5})
    assert {hit["name"] for hit in found["hits"]} == {"leave.txt", "trip.txt"}


def test_a_refused_model_does_not_name_the_agent(team, make, settings):
    settings.AGENTSITE_MODELS = ["openai:big", "openai:small"]
    agent = usable_agent(make(title="Layoffs", model="openai:big"), team.owner.user.pk)
    with pytest.raises(Invalid, match="its own model") as refused:
        with_model(agent, "openai:small", team.owner.user.pk)
    assert "Layoffs" not in refused.value.detail
