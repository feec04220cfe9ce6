import pytest
from django.contrib.admin.templatetags.admin_urls import admin_urlname
from django.contrib.auth.models import Group
from django.urls import reverse

from threads.models import Agent, Provider, ProviderModel, Thread
from threads.tools.models import McpServer


@pytest.fixture
def model(db):
    Agent.objects.create(name="lab", title="Lab <b>", model="lab:big")
    return ProviderModel.objects.create(provider=Provider.objects.create(name="lab"), name="big")


def pages(client, row, **answer):
    """The row's own delete page, and the list's."""
    own = reverse(admin_urlname(row._meta, "delete"), args=[row.pk])
    action = {"action": "delete_selected", "_selected_action": [row.pk], **answer}
    return [
        client.post(own, answer).text,
        client.post(reverse(admin_urlname(row._meta, "changelist")), action).text,
    ]


def test_delete_pages_name_the_agents_that_depend_on_a_row(admin_client, model):
    agent, server = Agent.objects.get(name="lab"), McpServer.objects.create(name="files")
    agent.mcp_servers.add(server)
    agent.groups.add(group := Group.objects.create(name="one"), Group.objects.create(name="other"))
    for row in (model, model.provider, server, group):
        assert ["Lab &lt;b&gt;" in page for page in pages(admin_client, row)] == [True, True], row


def test_an_agents_delete_page_names_its_threads(admin_client, team, model):
    Thread.objects.update(agent="lab")
    assert ["Plans" in page for page in pages(admin_client, Agent.objects.get(name="lab"))] == [True, True]


def test_a_model_whose_groups_limit_an_agent_stays_until_the_agent_has_another(admin_client, team, model):
    model.groups.add(Group.objects.create(name="few"))
    for row in (model, model.provider):
        assert all("another model first" in page for page in pages(admin_client, row, post="yes"))
    assert not Agent.objects.usable_by(team.owner.user.pk).filter(name="lab").exists()
    Agent.objects.update(model="")
    pages(admin_client, model.provider, post="yes")
    assert not Provider.objects.exists()
