import pytest
from django.contrib.auth.models import Permission
from django.core import serializers
from django.db import connection
from django.urls import reverse

from tests.support.mcp_server import TOOLS, HttpServer
from threads.models.secrets import Secret
from threads.tools import actions as actions
from threads.tools.models import McpServer, McpTool

pytestmark = pytest.mark.django_db(transaction=True)

ADD, LIST = reverse("admin:threads_mcpserver_add"), reverse("admin:threads_mcpserver_changelist")


@pytest.fixture
def remote():
    with HttpServer() as server:
        yield server


@pytest.fixture
def server(remote):
    url, headers = Secret.of(f"{remote.url}?key=key-in-url"), Secret.of("X-Key: key-in-header")
    server = McpServer.objects.create(name="web", url=url, headers=headers)
    actions.refresh_tools(server)
    return server


def page_of(server):
    return reverse("admin:threads_mcpserver_change", args=[server.id])


def change(client, server, policy="confirm", **fields):
    inline = {"TOTAL_FORMS": 1, "INITIAL_FORMS": 1, "0-id": server.tools.get().id, "0-policy": policy}
    data = {"name": "web", "seconds": 60} | {f"tools-{name}": value for name, value in inline.items()}
    return client.post(page_of(server), data | fields, follow=True)


def refresh(client, server):
    return client.post(LIST, {"action": "refresh", "_selected_action": server.id}, follow=True)


def test_saving_discovers_the_tools_outside_any_transaction(admin_client, remote, monkeypatch):
    discover, in_transaction = actions.discover, []

    def watched(*arguments):
        in_transaction.append(connection.in_atomic_block)
        return discover(*arguments)

    monkeypatch.setattr(actions, "discover", watched)
    page = admin_client.post(ADD, {"name": "web", "seconds": 60, "new_url": remote.url}, follow=True)
    assert "New, at confirm: echo." in page.text
    assert [(tool.qualified_name, tool.policy) for tool in McpTool.objects.all()] == [
        ("web__echo", "confirm")
    ]
    assert in_transaction == [False]


def test_secrets_are_kept_on_saving_and_are_in_no_page_row_or_dump(admin_client, server):
    before = server.spec()
    pages = [change(admin_client, server, "allow"), admin_client.get(page_of(server))]
    pages.append(change(admin_client, server, seconds="", new_headers="X-Key: key-in-form"))
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM threads_mcpserver")
        rows = str(cursor.fetchall())
    dump = serializers.serialize("json", McpServer.objects.all())
    assert "key-in" not in rows + dump + "".join(page.text for page in pages)
    assert (
        McpServer.objects.get().spec() == next(serializers.deserialize("json", dump)).object.spec() == before
    )
    assert server.tools.get().policy == "allow"


def test_a_secret_can_be_forgotten(admin_client, server):
    change(admin_client, server, forget="headers")
    assert McpServer.objects.get().spec().headers == ()


def test_after_the_key_changed_the_admin_says_so_and_takes_the_secrets_again(
    client, admin_user, server, remote, settings
):
    settings.SECRET_KEY = "another key"
    client.force_login(admin_user)
    assert "another secret key" in change(client, server).text
    assert "another secret key" not in change(client, server, new_url=remote.url, forget="headers").text


@pytest.mark.parametrize(("before", "after"), [("allow", "confirm"), ("deny", "deny")])
@pytest.mark.parametrize(
    "news", [{"description": "<b>Else"}, {"inputSchema": {"type": "object", "title": "<b>"}}]
)
def test_a_tool_that_changed_is_no_longer_allowed(admin_client, server, remote, news, before, after):
    server.tools.update(policy=before)
    remote.tools = [TOOLS[0] | news]
    refresh(admin_client, server)
    assert server.tools.get().policy == after
    assert "<b>" not in admin_client.get(page_of(server)).text


def test_a_tool_that_is_gone_is_removed_but_a_failure_removes_nothing(admin_client, server, remote):
    remote.tools, remote.status = [], 503
    assert "is unavailable (HTTP 503)" in refresh(admin_client, server).text
    assert server.tools.count() == 1
    remote.status = 200
    assert "Gone: echo." in refresh(admin_client, server).text
    assert not server.tools.exists()


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({}, "either a command or a URL"),
        ({"command": "run 'it"}, "quote is not closed"),
        ({"command": "run", "new_env": "A=1\r\nB"}, "Line 2 should"),
        ({"command": "run", "new_headers": "A: b"}, "headers go with a URL"),
        ({"command": "run", "name": "a__b"}, "underscore"),
        ({"new_url": "http://["}, "should look like"),
    ],
)
def test_a_bad_form_says_what_is_wrong(admin_client, fields, words):
    assert words in admin_client.post(ADD, {"name": "web", "seconds": 60} | fields).text
    assert not McpServer.objects.exists()


def test_staff_may_do_only_what_their_permissions_say(client, django_user_model, server, remote):
    ann = django_user_model.objects.create(username="ann", is_staff=True)
    client.force_login(ann)
    assert client.get(LIST).status_code == 403
    ann.user_permissions.add(Permission.objects.get(codename="view_mcpserver"))
    assert "Says it back." in client.get(page_of(server)).text
    assert client.get(ADD).status_code == change(client, server).status_code == 403
    remote.tools = []
    refresh(client, server)
    assert server.tools.exists()


def test_names_that_providers_would_refuse_are_made_plain_and_stay_apart():
    names = ["a.b", "a_b", "a b", "x" * 100, "x" * 101]
    qualified = {McpTool(server=McpServer(name="s"), name=name).qualified_name for name in names}
    assert len(qualified) == len(names)
    assert all(name.isidentifier() and len(name) <= 64 for name in qualified)


def test_a_server_keeps_its_name_so_that_no_policy_loses_its_tool(admin_client, server):
    change(admin_client, server, name="other", seconds=5)
    assert list(McpServer.objects.values_list("name", "seconds")) == [("web", 5)]
