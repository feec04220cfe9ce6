from tests.support.viewer import watching
from threads.projects.actions import create_project, move_thread
from threads.projects.models import Project
from threads.tools.models import McpServer

LIST = "/admin/threads/project/"


def test_staff_attach_a_server_and_delete_a_project_in_sight_of_its_viewers(team, admin_client):
    project = create_project(team.owner.user, "<b>Trip</b>").project_id
    move_thread(team.thread.id, team.owner.user, project)
    for url in (LIST, f"{LIST}{project}/change/", f"{LIST}{project}/delete/"):
        assert "&lt;b&gt;Trip" in admin_client.get(url).text

    server = McpServer.objects.create(name="time")
    admin_client.post(f"{LIST}{project}/change/", {"name": "Tour", "mcp_servers": [server.pk]})
    shown = team.owner.send("GET", f"projects/{project}/").json()
    assert (shown["name"], shown["mcp_servers"]) == ("Tour", ["time"])

    with watching(team.thread.id, team.owner.user) as viewer:
        admin_client.post(f"{LIST}{project}/delete/", {"post": "yes"})
    assert viewer.fields["project"] is None
    assert not Project.objects.exists()
