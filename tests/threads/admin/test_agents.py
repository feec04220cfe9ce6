import pytest
from django.contrib.auth.models import Permission

from threads.models import Agent
from threads.tools.models import McpServer

LIST = "/admin/threads/agent/"
FORM = {"name": "law", "title": "Law", "max_steps": 5}


@pytest.fixture
def agent(db):
    return Agent.objects.create(name="law", title="Law", tools={"gone": "deny", "ask_user": "deny"})


def test_an_agent_is_added_with_a_policy_for_a_tool(admin_client):
    admin_client.post(f"{LIST}add/", FORM | {"model": "openai: big", "tool_ask_user": "confirm"})
    agent = Agent.objects.get(name="law")
    assert (agent.model, agent.tools) == ("openai:big", {"ask_user": "confirm"})


@pytest.mark.parametrize("field", ["model", "tool_ask_user", "name"])
def test_a_bad_value_is_shown_at_its_field(admin_client, field):
    response = admin_client.post(f"{LIST}add/", FORM | {field: "no such"})
    assert response.context["adminform"].form.errors.keys() == {field}


def test_a_change_keeps_the_name_and_the_policy_of_an_absent_tool(admin_client, agent):
    url = f"{LIST}{agent.id}/change/"
    assert admin_client.get(url).context["adminform"].form["tool_ask_user"].value() == "deny"
    admin_client.post(url, FORM | {"name": "other", "tool_ask_user": ""})
    agent.refresh_from_db()
    assert (agent.name, agent.tools) == ("law", {"gone": "deny"})


def test_an_mcp_tool_can_only_be_made_stricter_and_its_description_stays_text(admin_client, agent):
    server = McpServer.objects.create(name="time")
    server.tools.create(name="now", description="<b>bold</b>")
    agent.mcp_servers.add(server)
    url = f"{LIST}{agent.id}/change/"
    refused = admin_client.post(url, FORM | {"tool_time__now": "allow"})
    assert "&lt;b&gt;bold" in refused.text
    assert "<b>bold" not in refused.text
    admin_client.post(url, FORM | {"tool_time__now": "deny"})
    agent.refresh_from_db()
    assert agent.tools["time__now"] == "deny"


def test_an_action_lifts_only_the_denials_that_it_names(admin_client, agent):
    tools = {"run_python": "deny", "read_page": "deny", "search_web": "confirm"}
    coder = Agent.objects.create(name="coder", title="Coder", command="code")
    Agent.objects.update(tools=tools)
    assert "read_page, run_python" in admin_client.get(LIST).text
    for action, lifted in [("turn_on_web", "read_page"), ("turn_on_code", "run_python")]:
        posted = {"action": action, "_selected_action": [agent.id, coder.id]}
        assert "is an ACP agent" in admin_client.post(LIST, posted, follow=True).text
        del tools[lifted]
        agent.refresh_from_db()
        assert agent.tools == tools
    assert [len(other.tools) for other in Agent.objects.exclude(id=agent.id)] == [3, 3]
    assert "Changed run_python" in admin_client.get(f"{LIST}{agent.id}/history/").text


def test_the_default_agent_cannot_be_deleted(admin_client, agent):
    default = Agent.objects.get(name="default")
    admin_client.post(LIST, {"action": "delete_selected", "_selected_action": [default.id], "post": "yes"})
    for doomed in (default, agent):
        admin_client.post(f"{LIST}{doomed.id}/delete/", {"post": "yes"})
    assert Agent.objects.get() == default


def test_staff_who_may_only_view_see_the_policies(client, django_user_model, agent):
    user = django_user_model.objects.create(username="ann", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_agent"))
    client.force_login(user)
    assert "gone" in client.get(f"{LIST}{agent.id}/change/").text
