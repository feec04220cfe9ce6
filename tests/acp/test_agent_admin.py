import pytest
from django.contrib.auth.models import Group, Permission

from threads.models import Agent

LIST = "/admin/threads/agent/"


@pytest.fixture
def form(tmp_path):
    fields = {"name": "coder", "title": "Coder", "max_steps": 5}
    return fields | {"command": "coder '--a b'", "folder": str(tmp_path), "new_env": "KEY=very secret"}


def test_the_environment_is_stored_encrypted_kept_and_never_shown(admin_client, form):
    admin_client.post(f"{LIST}add/", form)
    agent = Agent.objects.get(name="coder")
    url = f"{LIST}{agent.id}/change/"
    assert "very secret" not in agent.env.token + admin_client.get(url).text
    for change, env in [({}, (("KEY", "very secret"),)), ({"forget_env": "on"}, ())]:
        admin_client.post(url, form | {"new_env": ""} | change)
        spec = Agent.objects.get(name="coder").acp_spec()
        assert (spec.command, spec.env) == (("coder", "--a b"), env)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("command", "a 'b"),
        ("folder", ""),
        ("folder", "."),
        ("folder", "/" + "x" * 500),
        ("new_env", "very secret"),
        ("silence_seconds", 0),
    ],
)
def test_a_bad_value_is_shown_at_its_field_without_the_secrets(admin_client, form, field, value):
    response = admin_client.post(f"{LIST}add/", form | {field: value})
    assert response.context["adminform"].form.errors.keys() == {field, "__all__"}
    assert "very secret" not in response.text


def test_a_command_takes_a_permission_of_its_own(client, ann, form):
    ann.is_staff = True
    ann.save()
    ann.user_permissions.set(Permission.objects.filter(codename__in=["add_agent", "change_agent"]))
    client.force_login(ann)
    client.post(f"{LIST}add/", form)
    agent = Agent.objects.get(name="coder")
    url = f"{LIST}{agent.id}/change/"
    assert (agent.command, bool(agent.env)) == ("", False)

    Agent.objects.filter(id=agent.id).update(command="theirs")
    assert "theirs" in client.get(url).text
    assert client.post(url, form).status_code == 403
    ann.user_permissions.add(Permission.objects.get(codename="run_commands"))
    client.post(url, form)
    assert Agent.objects.get(id=agent.id).command == form["command"]


def test_deleting_groups_never_opens_an_agent_to_everyone(admin_client):
    one, two = Group.objects.create(name="one"), Group.objects.create(name="two")
    Agent.objects.create(name="coder", title="Coder", command="coder").groups.set([one, two])
    both = {"action": "delete_selected", "_selected_action": [one.id, two.id], "post": "yes"}
    assert "“Coder”, which without a group" in admin_client.post("/admin/auth/group/", both).text
    for group in (one, two):
        admin_client.post(f"/admin/auth/group/{group.id}/delete/", {"post": "yes"})
    assert list(Agent.objects.get(name="coder").groups.all()) == [two]
