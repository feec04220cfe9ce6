import json

import pytest
from django.contrib.auth.models import Group
from django.test import Client

from agentsite.accounts.models import User
from tests.threads.runtime.agent import configure
from tests.threads.transfer.samples import bring, thread_of
from threads.models import Agent
from threads.own_agents import members
from threads.own_agents.transfer import exported_agents, import_agent, imported_name
from threads.projects.actions import create_project
from threads.tools.models import McpServer, McpTool

# What the owner, the editor and the viewer get.
ROUTES = {
    "GET ": (200, 200, 200),
    "PATCH ": (200, 200, 403),
    "GET tools/": (200, 200, 200),
    "GET members/": (200, 200, 200),
    "POST members/": (201, 403, 403),
    "DELETE members/?group=Nobody": (404, 403, 403),
    "DELETE members/owner/": (409, 403, 403),
    "DELETE ": (204, 403, 403),
}


def names(person):
    return [agent["name"] for agent in person.send("GET", "agents/").json()["results"]]


def test_each_person_gets_what_their_role_allows(team, make):
    name, body = make(), {"title": "New", "username": "viewer", "role": "viewer"}
    people = (team.owner, team.editor, team.viewer, team.outsider, team.anonymous)
    for route, statuses in ROUTES.items():
        method, tail = route.split(" ")
        for person, status in reversed(list(zip(people, (*statuses, 404, 401), strict=True))):
            response = person.send(method, f"agents/{name}/{tail}", body)
            assert response.status_code == status, (route, person.user)
            if status in (200, 201):
                described = response.resolver_match.func.view_class.gives[method](data=response.json())
                assert described.is_valid(), described.errors
                assert described.validated_data.keys() == response.json().keys()


def test_staffs_agents_can_be_listed_and_not_changed(team):
    assert "instructions" not in team.owner.send("GET", "agents/default/").json()
    for method, tail in [("PATCH", ""), ("DELETE", ""), ("POST", "members/"), ("GET", "members/")]:
        assert team.owner.send(method, f"agents/default/{tail}", {}).status_code == 403


@pytest.mark.database
def test_an_outsider_cannot_tell_a_private_agent_from_none(team, make):
    name, other = make(), "own-0123456789abcdef"
    assert (names(team.viewer), names(team.outsider)) == (["default", name], ["default"])
    assert name in team.viewer.client.get("/v1/models").text
    assert name not in team.outsider.client.get("/v1/models").text
    for ask in (
        lambda each: team.outsider.send("GET", f"agents/{each}/"),
        lambda each: team.outsider.send("POST", "threads/", {"agent": each}),
        lambda each: team.outsider.send("POST", "agents/", {"title": "Copy", "based_on": each}),
        lambda each: team.outsider.client.get(f"/v1/models/{each}"),
    ):
        assert ask(name).status_code in (400, 404)
        assert ask(name).text.replace(name, other) == ask(other).text
    assert team.outsider.send("GET", "agents/%00/").status_code == 404


@pytest.mark.database
def test_access_follows_a_group_and_the_highest_role_counts(team, make):
    name, group = make(), Group.objects.create(name="R&D / ops")
    path = f"agents/{name}/"
    shared = team.owner.send("POST", f"{path}members/", {"group": group.name, "role": "editor"})
    assert shared.json() == {"group": group.name, "role": "editor"}
    group.user_set.add(team.outsider.user, team.viewer.user)
    assert [each.send("GET", path).json()["role"] for each in (team.outsider, team.viewer)] == ["editor"] * 2
    group.user_set.remove(team.outsider.user)
    assert name not in names(team.outsider)
    assert team.owner.send("DELETE", f"{path}members/?group=R%26D+/+ops").status_code == 204
    assert team.viewer.send("GET", path).json()["role"] == "viewer"
    assert team.viewer.send("DELETE", f"{path}members/viewer/").status_code == 204
    assert name not in names(team.viewer)


def test_open_tabs_hear_when_a_group_gains_or_loses_them(team, monkeypatch):
    told, user = [], team.outsider.user
    monkeypatch.setattr(members, "tell", told.extend)
    group = Group.objects.create(name="All")
    user.groups.add(group)
    group.user_set.clear()
    group.user_set.add(user)
    group.delete()
    assert told == [user.pk] * 4


def test_a_stale_save_of_instructions_is_refused_and_changes_nothing(team, make):
    path = f"agents/{make()}/"
    seen = {"instructions_version": team.owner.send("GET", path).json()["instructions_version"]}
    assert team.editor.send("PATCH", path, seen | {"instructions": "Theirs"}).status_code == 200
    assert team.owner.send("PATCH", path, seen | {"instructions": "Mine", "title": "X"}).status_code == 409
    saved = team.owner.send("PATCH", path, seen | {"description": "Reads"}).json()
    assert (saved["title"], saved["instructions"], saved["description"]) == ("Reviewer", "Theirs", "Reads")


def test_what_a_person_may_not_choose_is_refused_by_name(team):
    configure(tools={"read_page": "deny"})
    Agent.objects.create(name="coder", title="Coder", command="coder")
    Agent.objects.create(name="closed", title="Closed").groups.add(Group.objects.create(name="Few"))
    theirs = create_project(team.outsider.user, "Theirs").project
    server = McpServer.objects.create(name="vault")
    theirs.mcp_servers.add(server)
    foreign = McpTool.objects.create(server=server, name="open", parameters={}).qualified_name
    for field, value in [
        ("title", " "),
        ("title", "x" * 101),
        ("instructions", 5),
        ("command", "sh"),
        ("mcp_servers", ["vault"]),
        ("based_on", "coder"),
        ("based_on", "closed"),
        ("model", "openai:dear"),
        ("tools", ["read_page"]),
        ("tools", [foreign]),
        ("tools", {"read_page": "allow"}),
        ("project", str(theirs.id)),
        ("project", "nothing"),
    ]:
        response = team.owner.send("POST", "agents/", {"title": "T", field: value})
        assert (response.status_code, list(response.json()["fields"])) == (400, [field])
    assert names(team.owner) == ["default", "coder"]
    assert foreign in team.outsider.send("GET", "agents/default/tools/").text


def test_a_deleted_account_hands_over_shared_agents_and_takes_private_ones(team, make):
    shared, grouped, private = make(), make(), make()
    Agent.objects.get(name=private).members.exclude(role="owner").delete()
    Agent.objects.get(name=grouped).members.exclude(role="owner").delete()
    Group.objects.create(name="All").user_set.add(team.owner.user, team.outsider.user)
    team.owner.send("POST", f"agents/{grouped}/members/", {"group": "All", "role": "viewer"})
    team.owner.user.delete()
    assert team.editor.send("GET", f"agents/{shared}/").json()["role"] == "owner"
    assert team.outsider.send("GET", f"agents/{grouped}/").json()["role"] == "owner"
    assert not Agent.objects.filter(name=private).exists()


def test_a_deactivated_member_inherits_no_agent(team, make):
    shared, unused = make(), make()
    team.owner.send("DELETE", f"agents/{unused}/members/viewer/")
    User.objects.filter(username="editor").update(is_active=False)
    team.owner.user.delete()
    assert team.viewer.send("GET", f"agents/{shared}/").json()["role"] == "owner"
    assert not Agent.objects.filter(name=unused).exists()


def test_an_import_makes_one_private_copy_and_reports_what_it_left_out(team, make, settings):
    settings.AGENTSITE_MODELS = ["openai:big"]
    project = str(create_project(team.owner.user, "Docs").project_id)
    name = make(model="openai:big", tools=["ask_user", "read_page"], project=project)
    [entry] = json.loads(json.dumps(exported_agents(team.owner.user)))
    assert exported_agents(team.editor.user) == import_agent(team.owner.user, entry, {}) == []

    settings.AGENTSITE_MODELS = []
    configure(tools={"read_page": "deny"})
    user = team.outsider.user
    tools, model, files, people = import_agent(user, entry, {})
    assert ("read_page" in tools, "openai:big" in model, "files" in files, "private" in people) == (True,) * 4
    assert import_agent(user, entry, {}) == []
    [copy] = exported_agents(user)
    assert copy["name"] == imported_name(user, name) != name
    assert (copy["instructions"], copy["tools"], len(copy["members"])) == ("Be terse.", ["ask_user"], 1)
    for broken in ({}, {"name": "default"}, {"name": "own-" + "0" * 16, "title": 5}):
        assert "left out" in import_agent(user, broken, {})[0]


def test_the_zip_brings_an_agent_along_with_its_project_and_its_threads(team, make):
    name = make(project=str(create_project(team.owner.user, "Docs").project_id))
    team.owner.send("PATCH", team.path, {"agent": name})
    team.ask("Hello", "Hi")
    bring(team.outsider, b"".join(team.owner.send("GET", "export.zip").streaming_content))
    copy = Agent.objects.get(members__user=team.outsider.user)
    assert thread_of(team.outsider, "Plans").agent == copy.name != name
    assert [member.user for member in copy.project.members.all()] == [team.outsider.user]


def test_staff_read_and_delete_own_agents_in_a_list_apart(team, make):
    agent, admin = Agent.objects.get(name=make(title="<b>Reviewer")), Client()
    admin.force_login(User.objects.create(username="root", is_staff=True, is_superuser=True))
    assert agent.name not in admin.get("/admin/threads/agent/").text
    assert "editor (editor)" in admin.get("/admin/threads/ownagent/").text
    page = admin.get(f"/admin/threads/ownagent/{agent.id}/change/").text
    assert "Be terse." in page
    assert "<b>Reviewer" not in page
    assert admin.post(f"/admin/threads/ownagent/{agent.id}/delete/", {"post": "yes"}).status_code == 302
    assert names(team.owner) == ["default"]
