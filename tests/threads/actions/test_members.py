import pytest

from tests.support.stored import converse, new_thread, share
from tests.support.viewer import look, unchanged, watching
from threads.actions.members import remove_member, set_member
from threads.log.backlog import Ended
from threads.models import Member, Role, Thread
from threads.refusals import Conflict, Invalid, NotFound


def roles(viewer):
    return {member["username"]: member["role"] for member in viewer.fields["members"]}


def test_a_new_member_finds_the_thread_listed_and_may_change_role(thread, owner, ann):
    converse(thread, owner, 1)
    for role in (Role.VIEWER, Role.EDITOR):
        with watching(thread, owner) as viewer:
            share(thread, owner, ann, role)
        assert roles(viewer) == {"owner": "owner", "ann": role}
    assert Member.objects.listed_for(ann.pk).count() == 1


@pytest.mark.parametrize("username", ["nobody", "ann", "a\0"])
def test_an_unknown_or_inactive_user_can_be_neither_added_nor_removed(thread, owner, ann, username):
    ann.is_active = False
    ann.save()
    with unchanged(thread, owner):
        with pytest.raises(Invalid):
            set_member(thread, owner, username, Role.VIEWER)
        with pytest.raises(NotFound):
            remove_member(thread, owner, username)


@pytest.mark.parametrize("leaves", [True, False])
def test_a_member_who_leaves_or_is_removed_reads_no_more(thread, owner, ann, leaves):
    share(thread, owner, ann, Role.VIEWER)
    with watching(thread, owner) as viewer:
        remove_member(thread, ann if leaves else owner, "ann")
    assert roles(viewer) == {"owner": "owner"}
    with pytest.raises(Ended):
        look(thread, ann)


def test_the_last_owner_can_neither_leave_nor_step_down(thread, owner, ann):
    share(thread, owner, ann)
    with unchanged(thread, owner):
        with pytest.raises(Conflict):
            remove_member(thread, owner, "owner")
        with pytest.raises(Conflict):
            share(thread, owner, owner, Role.EDITOR)


def test_deleting_a_user_deletes_private_threads_and_passes_on_shared_ones(thread, owner, ann):
    converse(new_thread(owner), owner, 1)
    share(thread, owner, ann, Role.VIEWER)
    with watching(thread, ann) as viewer:
        owner.delete()
    assert roles(viewer) == {"ann": "owner"}
    assert str(Thread.objects.existing().get().id) == thread


@pytest.mark.parametrize(("deactivated", "heir"), [(["ann"], "bob"), (["ann", "bob"], "ann")])
def test_a_thread_passes_to_a_deactivated_member_only_if_none_is_active(
    thread, owner, ann, django_user_model, deactivated, heir
):
    share(thread, owner, ann)
    share(thread, owner, django_user_model.objects.create(username="bob"))
    django_user_model.objects.filter(username__in=deactivated).update(is_active=False)
    owner.delete()
    assert Thread.objects.existing().get().members.get(role=Role.OWNER).user.username == heir


@pytest.mark.parametrize("left_before", [False, True])
def test_viewers_see_a_deleted_users_prompts_lose_their_author(thread, owner, ann, left_before):
    share(thread, owner, ann)
    converse(thread, ann, 1)
    if left_before:
        remove_member(thread, ann, "ann")
    with watching(thread, owner) as viewer:
        ann.delete()
    assert (viewer.messages[0]["text"], viewer.messages[0]["author"]) == ("Hi", None)
