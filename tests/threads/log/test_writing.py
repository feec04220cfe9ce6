import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.stored import answering, new_thread
from tests.support.viewer import unchanged, watching
from threads.actions.prompts import cancel
from threads.log import events
from threads.log.change import changing
from threads.log.deltas import Refused, append_deltas
from threads.log.frames import committed


@pytest.fixture
def heard():
    commits = []

    def hear(commit, **signal):
        commits.append(commit)

    committed.connect(hear)
    yield commits
    committed.disconnect(hear)


def test_a_change_is_announced_only_after_its_commit(
    thread, owner, heard, django_capture_on_commit_callbacks
):
    with watching(thread, owner), django_capture_on_commit_callbacks(execute=True):
        with changing(thread) as change:
            change.thread.plan = [{"content": "Think", "status": "pending"}]
        assert heard == []
    assert [frame.type for commit in heard for frame in commit.frames] == ["plan.updated"]


def test_a_change_that_fails_leaves_no_row_and_no_event(thread, owner):
    def fail():
        with changing(thread) as change:
            change.thread.members.all().delete()
            change.emit(events.MemberRemoved("owner"))
            raise LookupError

    with unchanged(thread, owner), pytest.raises(LookupError):
        fail()


def test_a_repeated_write_is_applied_once(thread, owner):
    append = answering(thread, owner, "A").append("B")
    with watching(thread, owner) as viewer:
        append_deltas([append])
        append_deltas([append])
    assert viewer.said[-1] == ("AB", "streaming")


def test_a_stale_write_does_not_hold_up_its_batch(thread, owner):
    other = new_thread(owner)
    stale, fresh = answering(other, owner), answering(thread, owner, "A")
    cancel(other, owner)
    with unchanged(other, owner), watching(thread, owner) as viewer:
        refused, commit = append_deltas([stale.append("late"), fresh.append("B")])
    assert (refused, commit.thread_id, viewer.said[-1][0]) == (Refused.STALE, thread, "AB")


def test_a_batch_costs_the_same_statements_however_many_threads_stream(owner):
    def cost(threads):
        appends = [answering(new_thread(owner), owner).append("more") for _ in range(threads)]
        with CaptureQueriesContext(connection) as queries:
            append_deltas(appends)
        return len(queries)

    assert cost(1) == cost(8)
