import json

import pytest
from django.db.models import F

from tests.support.stored import converse, new_thread, share
from tests.support.viewer import look, unchanged, watching
from tests.threads.actions.test_members import roles
from threads.actions import following
from threads.actions.members import remove_member
from threads.actions.threads import create_thread, update_thread
from threads.log.backlog import Ended
from threads.log.frames import committed
from threads.models import Member, Role
from threads.projects.actions import create_project, delete_project, move_thread
from threads.projects.members import remove_project_member, set_project_member
from threads.projects.models import Project, ProjectMember
from threads.projects.settling import ABANDONED_AFTER, settling_abandoned
from threads.refusals import Conflict, Forbidden, Invalid, NotFound


@pytest.fixture
def project(thread, owner, ann):
    """Holds the thread, and Ann as an editor."""
    project = str(create_project(owner, "Trip").project_id)
    move_thread(thread, owner, project)
    set_project_member(project, owner, "ann", Role.EDITOR)
    return project


def test_a_thread_that_enters_a_project_is_listed_for_its_members(project, owner, ann):
    other = new_thread(owner)
    converse(other, owner, 1)
    with watching(other, owner) as viewer:
        move_thread(other, owner, project)
    assert (viewer.fields["project"], roles(viewer)) == (project, {"owner": "owner", "ann": "editor"})
    assert [str(member.thread_id) for member in Member.objects.listed_for(ann.pk)] == [other]


def test_the_higher_of_the_two_roles_counts_and_each_outlasts_the_other(project, thread, owner, ann):
    for step, role in [
        (lambda: share(thread, owner, ann, Role.VIEWER), "editor"),
        (lambda: share(thread, owner, ann, Role.OWNER), "owner"),
        (lambda: remove_member(thread, owner, "ann"), "editor"),
        (lambda: share(thread, owner, ann, Role.VIEWER), "editor"),
        (lambda: remove_project_member(project, owner, "ann"), "viewer"),
    ]:
        with watching(thread, ann) as viewer:
            step()
        assert roles(viewer)["ann"] == role


@pytest.mark.parametrize("how", ["removed", "leaves", "moved out", "deleted"])
def test_losing_the_project_ends_the_feed_and_keeps_the_thread(project, thread, owner, ann, how):
    with watching(thread, owner) as viewer:
        {
            "removed": lambda: remove_project_member(project, owner, "ann"),
            "leaves": lambda: remove_project_member(project, ann, "ann"),
            "moved out": lambda: move_thread(thread, owner, None),
            "deleted": lambda: delete_project(project, owner),
        }[how]()
    assert [frame["username"] for frame in viewer.of_type("member.removed")] == ["ann"]
    assert viewer.fields["project"] == (project if how in ("removed", "leaves") else None)
    assert (
        Project.objects.filter(unsettled_since=None).count() == Project.objects.count() == (how != "deleted")
    )
    with pytest.raises(Ended):
        look(thread, ann)


def test_what_would_leave_no_owner_or_have_no_effect_is_refused(project, thread, owner, ann):
    with unchanged(thread, owner):
        for step in (
            lambda: remove_member(thread, owner, "ann"),
            lambda: remove_member(thread, owner, "owner"),
            lambda: remove_project_member(project, owner, "owner"),
            lambda: set_project_member(project, owner, "owner", Role.EDITOR),
        ):
            with pytest.raises(Conflict):
                step()


def test_editors_add_their_threads_and_take_out_no_others(project, thread, owner, ann):
    assert look(create_thread(ann, project=project).thread_id, owner).fields["project"] == project
    with pytest.raises(Forbidden):
        move_thread(thread, ann, None)
    set_project_member(project, owner, "ann", Role.VIEWER)
    with pytest.raises(Forbidden):
        create_thread(ann, project=project)
    remove_project_member(project, ann, "ann")
    with pytest.raises(NotFound):
        create_thread(ann, project=project)
    assert Member.objects.filter(user=ann).count() == 1


def test_whoever_moves_a_thread_stays_an_owner(project, thread, owner, ann):
    set_project_member(project, owner, "ann", Role.OWNER)
    with watching(thread, ann) as viewer:
        move_thread(thread, ann, None)
    assert roles(viewer) == {"owner": "owner", "ann": "owner"}


def test_one_bad_field_changes_no_other(project, thread, owner):
    with unchanged(thread, owner), pytest.raises(Invalid):
        update_thread(thread, owner, project=None, title="New", agent="nobody")


def test_a_thread_added_in_the_middle_of_a_removal_has_the_new_members(project, owner, ann, monkeypatch):
    added = []

    def add_one(change, **options):
        monkeypatch.undo()
        added.append(create_thread(owner, project=project).thread_id)
        return True

    monkeypatch.setattr(following, "settle", add_one)
    remove_project_member(project, owner, "ann")
    assert roles(look(added[0], owner)) == {"owner": "owner"}


def test_a_removal_that_a_crash_cut_short_is_finished_later(project, thread, owner, ann, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(following, "settle", lambda change, **options: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            remove_project_member(project, owner, "ann")
    assert not list(settling_abandoned())
    Project.objects.update(unsettled_since=F("unsettled_since") - ABANDONED_AFTER * 2)
    with watching(thread, owner) as viewer:
        assert list(settling_abandoned())
    assert roles(viewer) == {"owner": "owner"}
    assert not list(settling_abandoned())


def test_a_deleted_users_projects_pass_on_or_go(project, thread, owner, ann):
    create_thread(owner, project=create_project(owner, "Private").project_id)
    with watching(thread, ann) as viewer:
        owner.delete()
    assert roles(viewer) == {"ann": "owner"}
    assert (ProjectMember.objects.get().role, str(Project.objects.get().id)) == ("owner", project)
    delete_project(project, ann)
    assert roles(look(thread, ann)) == {"ann": "owner"}


@pytest.mark.parametrize(("deactivated", "heir"), [(["ann"], "bob"), (["ann", "bob"], "ann")])
def test_a_project_passes_to_a_deactivated_member_only_if_none_is_active(
    project, owner, django_user_model, deactivated, heir
):
    django_user_model.objects.create(username="bob")
    set_project_member(project, owner, "bob", Role.VIEWER)
    django_user_model.objects.filter(username__in=deactivated).update(is_active=False)
    owner.delete()
    assert ProjectMember.objects.get(role=Role.OWNER).user.username == heir
    assert Member.objects.get(direct_role=Role.OWNER).user.username == heir


def test_someone_removed_is_told_to_refetch(project, owner, ann, django_capture_on_commit_callbacks):
    hints = []

    def hear(commit, **signal):
        hints.extend((user, json.loads(frame.text)["type"]) for user, frame in commit.sidebar)

    committed.connect(hear)
    with django_capture_on_commit_callbacks(execute=True):
        remove_project_member(project, owner, "ann")
    committed.disconnect(hear)
    assert {(ann.pk, "projects.changed"), (ann.pk, "sidebar.removed")} <= set(hints)
