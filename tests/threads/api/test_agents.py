from django.contrib.auth.models import Group

from tests.support.viewer import watching
from threads.actions.prompts import prompt
from threads.actions.threads import set_agent
from threads.models import Agent
from threads.own_agents.serializers import ListedAgentPage


def test_an_agent_is_listed_for_and_picked_by_its_groups_alone(team):
    group = Group.objects.create(name="Legal")
    Agent.objects.create(name="law", title="Law", model="openai:big", instructions="Hush").groups.add(group)
    team.editor.user.groups.add(group)

    page = team.editor.send("GET", "agents/").json()
    assert ListedAgentPage(data=page).is_valid()
    assert page["results"][1] == {
        "name": "law",
        "title": "Law",
        "description": "",
        "model": "big",
        "small": False,
        "takes_any_model": False,
    }
    assert [agent["name"] for agent in team.owner.send("GET", "agents/").json()["results"]] == ["default"]

    for method, path in [("POST", "threads/"), ("PATCH", team.path)]:
        assert team.owner.send(method, path, {"agent": "law"}).json()["fields"].keys() == {"agent"}
        with watching(team.thread.id, team.viewer.user) as viewer:
            assert team.editor.send(method, path, {"agent": "law"}).json()["agent"] == "law"
    assert viewer.fields["agent"] == "law"


def test_a_queued_prompt_is_reworded_only_by_someone_who_may_use_the_agent(team):
    group = team.editor.user.groups.create(name="Legal")
    Agent.objects.create(name="law", title="Law").groups.add(group)
    team.ask("Hello", finish=False)
    set_agent(team.thread.id, team.editor.user, "law")
    path = f"{team.path}messages/{prompt(team.thread.id, team.editor.user, 'Mine').message.id}/"
    assert team.owner.send("PATCH", path, {"text": "Theirs"}).status_code == 400
    edited = team.editor.send("PATCH", path, {"text": "Better", "if_busy": "steer"}).json()
    assert (edited["text"], edited["steers"]) == ("Better", True)
    assert [team.owner.send("DELETE", path).status_code for _ in range(2)] == [204, 404]
