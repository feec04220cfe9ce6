import pytest
from django.utils import timezone

from tests.support.stored import answering, converse, share
from tests.support.viewer import look, unchanged
from threads.actions import forks, steps, turns
from threads.actions.forks import fork_thread
from threads.actions.prompts import prompt
from threads.actions.purging import KEEP_DELETED, purge_deleted
from threads.actions.summaries import compact_thread
from threads.attachments.actions import attachment_shape
from threads.attachments.models import Attachment
from threads.log.searching import find_ids
from threads.models import Member, Message, Role, Thread
from threads.refusals import Conflict, NotFound, Unavailable


def test_a_viewer_forks_unfinished_text_once_and_finds_it(thread, owner, ann):
    share(thread, owner, ann, Role.VIEWER)
    running = answering(thread, owner, "The aardvark")
    prompt(thread, owner, "Waiting")
    with unchanged(thread, owner):
        fork = fork_thread(thread, ann).thread
    running.say(" sleeps")
    seen = look(fork.id, ann)
    assert seen.said == [("Hi", "complete"), ("The aardvark", "interrupted")]
    assert seen.fields["members"] == [{"username": "ann", "role": "owner"}]
    assert [m["parent"] for m in seen.messages] == [None, seen.messages[0]["id"]]
    assert fork.id in find_ids("aardvark")
    assert Member.objects.listed_for(ann.pk).first().thread == fork
    prompt(fork.id, ann, "Mine")
    assert look(fork.id, ann).said[2:] == [("Mine", "complete"), ("", "streaming")]


def test_a_fork_leaves_subagents_and_approvals_behind_and_settles_open_calls(thread, owner):
    call = {"type": "tool_call", "id": "1", "name": "spawn_agent", "arguments": "{}"}
    with turns.claimed(answering(thread, owner).claim) as change:
        change.thread.allowed_tools = ["spawn_agent"]
        steps.add_parts(change, [call | {"child": thread, "approved_by": "owner"}])
    fork = fork_thread(thread, owner).thread
    _, copied, result = fork.messages.branch().last().parts
    assert (copied, result["id"], result["is_error"], fork.allowed_tools) == (call, "1", True, [])


def test_a_fork_through_a_message_takes_the_compaction_and_files_that_it_reaches(thread, owner, ann):
    share(thread, owner, ann)
    converse(thread, owner, 3)
    old = list(Message.objects.branch())
    file = Attachment.objects.create(name="a.txt", size=1, sent=True)
    Message.objects.filter(id=old[2].id).update(attachments=[attachment_shape(file)])
    compact_thread(thread, old[3].id, "Greetings.", "model")
    short, whole = fork_thread(thread, ann, old[1].id).thread, fork_thread(thread, ann).thread
    assert (short.messages.count(), short.compaction, short.attachments.count()) == (2, None, 0)
    assert whole.compaction["through"] == str(whole.messages.get(position=3).id)
    assert whole.messages.get(position=2).attachments == [attachment_shape(file)]
    assert whole.attachments.get() == file


def test_a_fork_is_refused_off_the_branch_and_to_outsiders(thread, owner, ann):
    old = prompt(thread, owner, "Hi").message
    prompt(thread, owner, "Better", replaces=old.id)
    with pytest.raises(Conflict):
        fork_thread(thread, owner, old.id)
    with pytest.raises(NotFound):
        fork_thread(thread, ann)
    assert Thread.objects.count() == 1


def test_a_half_made_fork_is_seen_by_nobody_and_is_purged(thread, owner, monkeypatch):
    converse(thread, owner, 2)
    monkeypatch.setattr(forks, "BATCH", 2)

    def stall(fork, copies):
        assert [str(seen.id) for seen in Thread.objects.existing()] == [thread]
        Thread.objects.filter(id=fork.id).update(deleted_at=timezone.now() - 2 * KEEP_DELETED)

    monkeypatch.setattr(forks, "index_messages", stall)
    with pytest.raises(Unavailable):
        fork_thread(thread, owner)
    assert Message.objects.count() == 6
    while purge_deleted():
        pass
    assert (Thread.objects.count(), Message.objects.count()) == (1, 4)
