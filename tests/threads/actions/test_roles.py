import pytest
from django.db.models import F
from django.utils import timezone

from tests.support.stored import share
from tests.support.viewer import look, watching
from tests.threads.actions.test_members import roles
from threads.actions.members import remove_member
from threads.actions.purging import KEEP_DELETED, purge_deleted
from threads.actions.threads import KEEP_TRASHED, delete_thread
from threads.log.backlog import Ended
from threads.models import Member, Role, Thread
from threads.projects.actions import create_project, delete_project, move_thread
from threads.projects.members import set_project_member
from threads.refusals import Conflict


@pytest.fixture
def grandchild(thread, owner):
    for _ in range(2):
        child = Thread.objects.create(parent_id=thread, active_at=timezone.now())
        child.members.create(user=owner, role=Role.VIEWER)
        thread = str(child.id)
    return thread


def test_every_descendant_follows_the_members_as_unlisted_viewers(thread, grandchild, owner, ann):
    with watching(grandchild, owner) as viewer:
        share(thread, owner, ann, Role.OWNER)
    assert roles(viewer) == {"owner": "viewer", "ann": "viewer"}
    assert not Member.objects.listed_for(ann.pk)
    with pytest.raises(Conflict):
        remove_member(grandchild, ann, "ann")
    with watching(grandchild, owner):
        remove_member(thread, owner, "ann")
    with pytest.raises(Ended):
        look(grandchild, ann)


def test_descendants_follow_the_project_too(thread, grandchild, owner, ann):
    project = create_project(owner, "Trip").project_id
    with watching(grandchild, owner) as viewer:
        move_thread(thread, owner, project)
        set_project_member(project, owner, "ann", Role.EDITOR)
    assert roles(viewer)["ann"] == "viewer"
    with watching(grandchild, owner) as viewer:
        delete_project(project, owner)
    assert (roles(viewer), viewer.fields["project"]) == ({"owner": "viewer"}, None)


def test_deleting_a_user_makes_nobody_the_owner_of_a_subagents_thread(thread, grandchild, owner, ann):
    share(thread, owner, ann)
    with watching(grandchild, ann) as viewer:
        owner.delete()
    assert roles(viewer) == {"ann": "viewer"}


def test_descendants_are_deleted_with_their_parent_and_purged_one_by_one_before_it(thread, grandchild, owner):
    delete_thread(thread, owner)
    assert not Thread.objects.existing()
    Thread.objects.update(deleted_at=F("deleted_at") - KEEP_TRASHED - KEEP_DELETED * 2)
    left = set()
    while purge_deleted():
        left.add(Thread.objects.count())
    assert left == {3, 2, 1, 0}
