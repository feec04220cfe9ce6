import json
from uuid import UUID

import pytest
from django.contrib.auth.models import Group

from agentsite.accounts.models import User
from tests.support.stored import converse, new_thread, share
from tests.support.transactions import transactions
from tests.support.viewer import look, unchanged, watching
from threads.actions import following, members
from threads.actions.members import remove_group, remove_member, set_group
from threads.actions.threads import delete_thread
from threads.actions.trash import restore_thread
from threads.log.backlog import Ended
from threads.models import Member, Role, Thread, ThreadGroup
from threads.personal.privacy import sole_reader
from threads.projects import actions as projects
from threads.projects import following as project_following
from threads.projects.hooks import catching_up
from threads.projects.members import remove_project_member, set_project_group
from threads.refusals import Conflict, Invalid
from threads.sharing.actions import create_link
from threads.signals import thread_shared

Place = User.groups.through
LEAVING = {
    "remove": lambda group, user: user.groups.remove(group),
    "clear": lambda group, user: user.groups.clear(),
    "remove from the group's side": lambda group, user: group.user_set.remove(user),
    "empty": lambda group, user: group.user_set.clear(),
    "delete": lambda group, user: Group.objects.filter(id=group.id).delete(),
}


@pytest.fixture
def group(ann):
    return ann.groups.create(name="Backend")


@pytest.fixture
def project(owner, thread):
    project = projects.create_project(owner, "Trip").project
    projects.move_thread(thread, owner, project.id)
    return project


@pytest.fixture(params=["thread", "project"])
def grant(request, thread, owner):
    """Gives a group a role in the thread, either directly or through its project."""
    if request.param == "thread":
        return lambda name, role: set_group(thread, owner, name, role)
    project = request.getfixturevalue("project")
    return lambda name, role: set_project_group(project.id, owner, name, role)


def tick():
    return len([*following.following(), *catching_up()])


def role(thread, user):
    return Member.objects.filter(thread=thread, user=user).values_list("role", flat=True).first()


def fill(group, count):
    group.user_set.add(*User.objects.bulk_create(User(username=f"p{number}") for number in range(count)))


@pytest.mark.database
@pytest.mark.parametrize("way", LEAVING)
def test_leaving_a_group_ends_access_in_that_transaction(thread, owner, ann, group, grant, way):
    child = Thread.objects.create(parent_id=thread)
    grant("backend", Role.EDITOR)
    assert (role(thread, ann), role(child, ann), tick()) == ("editor", "viewer", 0)
    with watching(thread, owner):
        LEAVING[way](group, ann)
        for each in (thread, child.id):
            with pytest.raises(Ended):
                look(each, ann)
        tick()
    assert (role(thread, ann), tick()) == (None, 0)
    assert not ThreadGroup.objects.filter(group=None).exists()


def test_the_tick_finds_changes_that_sent_no_signal(thread, owner, ann, group, grant):
    converse(thread, owner, 1)
    grant("Backend", Role.VIEWER)
    bob = User.objects.create(username="bob")
    Place.objects.update(user=bob)
    with watching(thread, owner):
        tick()
    assert (role(thread, ann), role(thread, bob)) == (None, "viewer")
    assert Member.objects.listed_for(bob.pk).count() == 1


def test_someone_who_is_back_before_the_tick_gets_access_again(thread, ann, group, grant):
    grant("Backend", Role.VIEWER)
    ann.groups.clear()
    ann.groups.add(group)
    tick()
    assert role(thread, ann) == "viewer"


@pytest.mark.database
def test_the_highest_role_counts_and_the_others_stay(thread, owner, ann, group, grant):
    leads = ann.groups.create(name="leads")
    share(thread, owner, ann, Role.VIEWER)
    grant("Backend", Role.EDITOR)
    grant("leads", Role.OWNER)
    seen = [role(thread, ann)]
    for each in (leads, group):
        with watching(thread, ann):
            ann.groups.remove(each)
        seen.append(role(thread, ann))
    assert seen == ["owner", "editor", "viewer"]


def test_a_change_of_too_many_roles_is_left_to_the_tick(thread, ann, group, grant, monkeypatch):
    grant("Backend", Role.VIEWER)
    for module in (following, project_following):
        monkeypatch.setattr(module, "REVOKED_AT_ONCE", 0)
    group.delete()
    assert role(thread, ann) == "viewer"
    tick()
    assert role(thread, ann) is None


def test_a_large_group_joins_in_batches_and_after_a_kill(thread, owner, group, monkeypatch):
    fill(group, 250)
    monkeypatch.setattr(members, "changing", lambda thread_id: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        set_group(thread, owner, "Backend", Role.VIEWER)
    assert Member.objects.count() == 101
    with watching(thread, owner):
        assert (tick(), Member.objects.count()) == (2, 252)
    with watching(thread, owner), transactions() as seen:
        remove_group(thread, owner, "Backend")
    assert Member.objects.count() == 1
    assert max(map(len, seen)) < 40


def test_a_group_neither_replaces_the_last_owner_nor_can_be_left_here(thread, owner, ann, group, project):
    owner.groups.add(group)
    set_group(thread, owner, "Backend", Role.OWNER)
    set_project_group(project.id, owner, "Backend", Role.OWNER)
    with unchanged(thread, owner):
        for user in (owner, ann):
            with pytest.raises(Conflict):
                remove_member(thread, user, user.username)
            with pytest.raises(Conflict):
                remove_project_member(project.id, user, user.username)


def test_leaving_a_projects_group_takes_ones_own_threads_out(owner, ann, group, project):
    set_project_group(project.id, owner, "Backend", Role.EDITOR)
    projects.move_thread(hers := new_thread(ann), ann, project.id)
    ann.groups.clear()
    assert (Thread.objects.get(id=hers).project, role(hers, owner), role(hers, ann)) == (None, None, "owner")


def test_a_threads_own_group_outlasts_its_project(thread, owner, ann, group, project):
    set_group(thread, owner, "Backend", Role.VIEWER)
    set_project_group(project.id, owner, "Backend", Role.EDITOR)
    projects.delete_project(project.id, owner)
    assert role(thread, ann) == "viewer"


def test_a_restored_thread_has_the_groups_people_of_today(thread, owner, ann, group):
    set_group(thread, owner, "Backend", Role.VIEWER)
    delete_thread(thread, owner)
    Place.objects.all().delete()
    restore_thread(thread, owner)
    assert role(thread, ann) is None


def test_a_deleted_account_leaves_its_groups_and_hands_over_to_them(thread, owner, ann, group, grant):
    owner.groups.add(group)
    grant("Backend", Role.VIEWER)
    with watching(thread, ann) as viewer:
        owner.delete()
        tick()
    assert viewer.fields["members"] == [{"username": "ann", "role": "owner"}]


def test_only_newcomers_are_told_of_a_share(thread, owner, ann, group):
    heard = []

    def hear(user_ids, by, **signal):
        heard.append((user_ids, by))

    thread_shared.connect(hear)
    owner.groups.add(group)
    set_group(thread, owner, "Backend", Role.VIEWER)
    share(thread, owner, ann)
    thread_shared.disconnect(hear)
    assert heard == [([ann.pk], owner)]


@pytest.mark.database
@pytest.mark.parametrize("way", ["member", "link", "empty group", "project's member", "project's group"])
def test_a_thread_is_private_until_anyone_else_could_read_it(thread, owner, ann, project, way):
    thread, _group = UUID(thread), Group.objects.create(name="empty")
    assert sole_reader(thread) == owner.pk
    {
        "member": lambda: share(thread, owner, ann),
        "link": lambda: create_link(thread, owner),
        "empty group": lambda: set_group(thread, owner, "empty", Role.VIEWER),
        "project's member": lambda: project.members.create(user=ann, role=Role.VIEWER),
        "project's group": lambda: set_project_group(project.id, owner, "empty", Role.VIEWER),
    }[way]()
    assert sole_reader(thread) is None


def test_without_the_directory_one_shares_only_with_ones_own_groups(thread, owner, group, settings):
    settings.AGENTSITE_DIRECTORY = False
    with pytest.raises(Invalid):
        set_group(thread, owner, "Backend", Role.VIEWER)


@pytest.mark.parametrize("kind", ["thread", "project"])
def test_groups_are_added_listed_changed_and_removed_over_rest(team, kind):
    send, path = team.owner.send, team.path
    if kind == "project":
        path = f"projects/{send('POST', 'projects/', {'name': 'Trip'}).json()['id']}/"
    team.outsider.user.groups.create(name="R&D/é")
    for wanted in ("viewer", "editor"):
        made = send("POST", f"{path}members/", {"group": " r&d/É", "role": wanted})
        assert (made.status_code, made.json()) == (201, {"group": "R&D/é", "role": wanted})
    assert team.outsider.send("GET", f"{path}groups/").json()["results"] == [made.json()]
    listed = send("GET", f"{path}members/").json()["results"]
    assert listed[-1] == {"username": "outsider", "role": "editor", "from_group": True}
    for body in (
        {},
        {"group": "none"},
        {"group": "a\0"},
        {"group": 1},
        {"group": "R&D/é", "username": "viewer"},
    ):
        assert send("POST", f"{path}members/", body | {"role": "viewer"}).status_code == 400
    removal = f"{path}members/?group=R%26D/%C3%A9"
    statuses = [
        person.send("DELETE", removal).status_code for person in (team.outsider, team.owner, team.owner)
    ]
    assert statuses == [403, 204, 404]
    assert team.outsider.send("GET", path).status_code == 404


def test_each_member_gets_an_entry_with_their_own_role_and_marks(team, django_capture_on_commit_callbacks):
    team.ask("Hello", "Hi")
    team.viewer.send("PATCH", f"{team.path}marks/", {"pinned": True})
    with django_capture_on_commit_callbacks() as callbacks:
        team.owner.send("PATCH", team.path, {"title": "New"})
    hints = dict(callbacks[-1].keywords["commit"].sidebar)
    for person in (team.owner, team.editor, team.viewer):
        assert json.loads(hints[person.user.pk].text)["entry"] == person.send("GET", team.path).json()
