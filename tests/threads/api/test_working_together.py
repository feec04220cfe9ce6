"""Where a project and its threads, or two of their people, meet."""

from importlib import import_module

import pytest
from django.apps import apps

from tests.support.viewer import watching
from threads.actions.members import set_member
from threads.actions.threads import create_thread, delete_thread
from threads.models import Role, Thread
from threads.projects.actions import create_project, move_thread, update_project
from threads.projects.members import remove_project_member, set_project_member
from threads.projects.models import Project, ProjectMember
from threads.projects.settling import settling_abandoned


@pytest.fixture
def project(team):
    project = create_project(team.owner.user, "Trip", "One\nTwo").project_id
    set_project_member(project, team.owner.user, "editor", Role.EDITOR)
    move_thread(team.thread.id, team.owner.user, project)
    return project


@pytest.mark.parametrize("kind", ["plain", "co-owned", "trashed"])
def test_a_removed_members_threads_leave_the_project_with_them(team, project, kind):
    leaver = team.editor.user
    theirs = create_thread(leaver, project=project).thread_id
    Thread.objects.create(parent_id=theirs, project_id=project)
    if kind == "co-owned":
        set_member(theirs, leaver, "owner", Role.OWNER)
    if kind == "trashed":
        delete_thread(theirs, leaver)
    remove_project_member(project, team.owner.user, "editor")
    assert team.editor.send("POST", f"threads/{theirs}/restore/").json()["project"] is None
    assert list(Thread.objects.filter(project=project)) == [team.thread]
    assert team.owner.send("GET", f"threads/{theirs}/").status_code == (200 if kind == "co-owned" else 404)


def test_an_upgrade_takes_out_the_threads_of_those_who_left_before(team, project):
    create_thread(team.editor.user, project=project)
    migration = import_module("threads.migrations.0021_former_members_threads")
    migration.unsettle(apps, None)
    assert not list(settling_abandoned())
    ProjectMember.objects.filter(user=team.editor.user).delete()
    migration.unsettle(apps, None)
    assert list(settling_abandoned())
    assert list(Thread.objects.filter(project=project)) == [team.thread]


def test_a_deleted_accounts_threads_stay_with_the_project(team, project):
    theirs = create_thread(team.editor.user, project=project).thread_id
    set_member(theirs, team.editor.user, "outsider", Role.OWNER)
    team.editor.user.delete()
    assert team.owner.send("GET", f"threads/{theirs}/").json()["project"] == str(project)


def test_a_thread_in_a_project_is_not_left_to_outsiders_alone(team, project):
    set_member(team.thread.id, team.owner.user, "outsider", Role.OWNER)
    response = team.owner.send("DELETE", f"{team.path}members/owner/")
    assert (response.status_code, "in its project" in response.json()["detail"]) == (409, True)


def test_a_role_that_the_project_overrides_is_shown_as_such(team, project):
    expected = {"username": "editor", "role": "editor", "direct_role": "viewer"}
    with watching(team.thread.id, team.viewer.user) as viewer:
        response = team.owner.send("POST", f"{team.path}members/", {"username": "editor", "role": "viewer"})
    assert response.json() == expected
    assert expected in viewer.fields["members"]


def test_every_member_learns_of_a_link_but_not_its_key(team):
    for method, linked in [("POST", True), ("DELETE", False)]:
        with watching(team.thread.id, team.viewer.user) as viewer:
            team.owner.send(method, f"{team.path}link/")
        assert viewer.fields["linked"] is linked
        assert team.viewer.send("GET", f"{team.path}link/status/").json() == {"linked": linked}


def test_a_stale_save_of_instructions_is_refused_unless_it_names_no_version(team, project):
    path = f"projects/{project}/"
    opened = {"instructions_version": team.owner.send("GET", path).json()["instructions_version"]}

    def save(**fields):
        status = team.editor.send("PATCH", path, fields).status_code
        return status, *Project.objects.values_list("name", "instructions").get()

    assert save(instructions="First", **opened) == (200, "Trip", "First")
    assert save(instructions="First", **opened) == (200, "Trip", "First")
    assert save(name="Tour", instructions="Second", **opened) == (409, "Trip", "First")
    assert save(name="Tour", **opened) == (200, "Tour", "First")
    assert save(instructions="Old client") == (200, "Tour", "Old client")


def test_the_admin_saves_only_what_staff_changed_and_shows_a_rival_text_first(team, project, admin_client):
    url = f"/admin/threads/project/{project}/change/"
    assert 'name="initial-instructions"' in admin_client.get(url).text
    form = {"name": "Trip", "instructions": "One\r\nTwo"}
    form |= {f"initial-{name}": value for name, value in form.items()}
    update_project(project, team.editor.user, "Tour", "<b>Theirs")

    assert admin_client.post(url, form).status_code == 302
    page = admin_client.post(url, form | {"instructions": "Mine"}).text
    assert Project.objects.values_list("name", "instructions").get() == ("Tour", "<b>Theirs")
    for shown in ("<q>&lt;b&gt;Theirs</q>", "Mine</textarea>", 'instructions" value="&lt;b&gt;Theirs"'):
        assert shown in page
    admin_client.post(url, form | {"instructions": "Mine", "initial-instructions": "<b>Theirs"})
    assert Project.objects.get().instructions == "Mine"
