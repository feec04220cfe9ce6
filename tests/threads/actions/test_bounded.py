"""However much a person owns, each transaction is short, and what is cut off is taken up again."""

from itertools import islice

import pytest
from django.contrib.auth import get_user_model

from sessions_core.ports import Superseded
from tests.support.stored import PROCESS, Running, answering, converse, new_thread, share
from tests.support.transactions import most_statements, transactions
from tests.support.viewer import look, watching
from threads.actions import branches, queue, turns
from threads.actions.access import membership
from threads.actions.departures import departing
from threads.actions.members import remove_member
from threads.actions.subagents import spawn, stop_abandoned
from threads.actions.threads import create_thread, delete_thread
from threads.actions.trash import restore_thread
from threads.log.backlog import Ended
from threads.log.change import changing
from threads.models import Member, Message, Role, Thread, Turn
from threads.projects import actions as projects
from threads.projects import settling
from threads.projects.members import remove_project_member, set_project_member
from threads.projects.models import Project
from threads.projects.settling import settling_abandoned
from threads.refusals import NotFound
from threads.sharing.actions import create_link


def start_subagents(thread, count):
    with changing(thread) as change:
        answer = queue.streaming_answer(change)
        calls = [
            {"type": "tool_call", "id": f"c{n}", "name": "spawn_agent", "arguments": "{}"}
            for n in range(count)
        ]
        answer.parts += calls
        change.save(answer)
    children = []
    for call in calls:
        with changing(thread) as change:
            children.append(spawn(change, call["id"], "Go"))
    return children


def test_a_large_tree_writes_nothing_after_stop_and_is_ended_one_by_one(thread, owner):
    answering(thread, owner)
    leaves = [leaf for child in start_subagents(thread, 2) for leaf in start_subagents(child, 5)]
    running = Running(leaves[0])
    assert not stop_abandoned()
    with changing(thread) as change:
        queue.cancel_active(change)
    assert Turn.objects.active().count() == len(leaves)
    with pytest.raises(Superseded):
        running.finish()
    turns.take_over(leaves[0], running.claim.turn_id, PROCESS)
    assert len(list(iter(stop_abandoned, False))) == len(leaves) - 1
    assert set(Turn.objects.values_list("reason", flat=True)) == {"cancelled"}


def test_sharing_deleting_and_restoring_take_no_more_statements_for_more_subagents(owner, ann):
    def statements(count):
        thread = new_thread(owner)
        for _ in range(count):
            child = Thread.objects.create(parent_id=thread)
            for below in (child, leaf := Thread.objects.create(parent=child)):
                below.members.create(user=owner, role=Role.VIEWER)
        with transactions() as seen:
            share(thread, owner, ann)
            assert membership(leaf.id, ann)
            remove_member(thread, owner, "ann")
            with pytest.raises(NotFound):
                membership(leaf.id, ann)
            delete_thread(thread, owner)
            with pytest.raises(NotFound):
                membership(leaf.id, owner)
            restore_thread(thread, owner)
            assert membership(leaf.id, owner)
        return list(map(len, seen))

    assert statements(20) == statements(1)


def test_an_account_is_closed_at_once_and_deleted_in_steps_that_survive_a_kill(owner, ann):
    shared = new_thread(owner)
    share(shared, owner, ann)
    answering(shared, owner).finish()
    for _ in range(30):
        create_link(new_thread(owner), owner)
    with transactions() as seen:
        owner.close()
        assert not get_user_model().objects.get(pk=owner.pk).is_active
        assert not Thread.objects.filter(link__isnull=False).exists()
        kills = 0
        while list(islice(departing(), 7)):
            kills += 1
    assert kills > 3
    assert most_statements(seen) < 70  # The last deletes the user, with a statement or two for each table.
    assert not get_user_model().objects.filter(pk=owner.pk).exists()
    assert [str(id) for id in Thread.objects.existing().values_list("id", flat=True)] == [shared]
    assert membership(shared, ann, Role.OWNER)
    assert not Message.objects.exclude(author=None).exists()


@pytest.fixture
def large(owner, ann):
    project = projects.create_project(owner, "Large").project_id
    set_project_member(project, owner, "ann", Role.OWNER)
    threads = [str(create_thread(owner, project=project).thread_id) for _ in range(25)]
    share(threads[0], owner, ann, Role.EDITOR)
    child = Thread.objects.create(parent_id=threads[1], project_id=project)
    for user in (owner, ann):
        child.members.create(user=user, role=Role.VIEWER)
    return project, threads, str(create_thread(ann, project=project).thread_id)


def held_by(user):
    return {str(id): role for id, role in Member.objects.filter(user=user).values_list("thread", "role")}


def test_leaving_a_large_project_ends_access_in_one_short_transaction(large, owner, ann, monkeypatch):
    project, threads, hers = large
    with transactions() as seen:  # Nothing follows the commit here, as after a kill.
        remove_project_member(project, owner, "ann")
    assert most_statements(seen) < 60
    assert held_by(ann) == {threads[0]: "editor", hers: "owner"}
    assert hers not in held_by(owner)
    with pytest.raises(Ended):
        look(threads[1], ann)
    monkeypatch.setattr(settling, "ABANDONED_AFTER", settling.ABANDONED_AFTER * 0)
    assert list(settling_abandoned())
    assert held_by(ann) == {threads[0]: "editor", hers: "owner"}


def test_a_lower_role_in_a_large_project_holds_at_once(large, owner, ann, django_capture_on_commit_callbacks):
    project, threads, hers = large
    with watching(threads[2], owner), django_capture_on_commit_callbacks(execute=True):
        set_project_member(project, owner, "ann", Role.VIEWER)
        assert [held_by(ann)[id] for id in (threads[0], threads[2], hers)] == ["editor", "viewer", "owner"]


def test_deleting_a_large_project_keeps_its_threads(large, owner, ann, django_capture_on_commit_callbacks):
    project, threads, hers = large
    with transactions() as seen, django_capture_on_commit_callbacks(execute=True):
        projects.delete_project(project, owner)
        assert held_by(ann) == {threads[0]: "editor", hers: "owner"}
    assert most_statements(seen) < 60
    assert not Project.objects.exists()
    assert Thread.objects.existing().filter(project=None).count() == 27


def test_a_switch_reads_the_tree_before_it_takes_the_lock_and_again_if_it_has_grown(
    thread, owner, monkeypatch
):
    converse(thread, owner, 2)
    old = Message.objects.get(position=1)
    branches.regenerate(thread, owner, old.id)
    Running(thread).finish()
    new, acting = Message.objects.get(position=1), branches.acting
    with transactions() as seen:
        branches.switch_branch(thread, owner, old.id)
    assert not [sql for sql, _ in seen[-1] if '"position" IS NULL' in sql and "left_seq" in sql]
    assert Message.objects.branch().count() == 4

    def growing_first(*arguments):
        monkeypatch.undo()
        branches.switch_branch(thread, owner, new.id)
        converse(thread, owner, 2)
        branches.switch_branch(thread, owner, old.id)
        return acting(*arguments)

    monkeypatch.setattr(branches, "acting", growing_first)
    branches.switch_branch(thread, owner, new.id)
    assert Message.objects.branch().count() == 6
