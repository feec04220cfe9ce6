from uuid import uuid4

import pytest
from django.db.models import F

from sessions_core.ports import Superseded
from tests.support.stored import answering, converse, new_thread
from tests.support.viewer import look, unchanged, watching
from threads.actions import purging, threads
from threads.actions.prompts import prompt
from threads.actions.purging import purge_deleted
from threads.actions.summaries import store_summary
from threads.actions.threads import delete_thread, offer_title, rename_thread
from threads.log.deltas import Refused
from threads.models import Event, Member, Message, Summary, Thread, Turn
from threads.refusals import Invalid, NotFound


def test_a_rename_is_one_event_and_the_same_name_again_is_none(thread, owner):
    with watching(thread, owner) as viewer:
        rename_thread(thread, owner, " Plans ")
        rename_thread(thread, owner, "Plans")
    assert [frame["title"] for frame in viewer.frames] == ["Plans"]


@pytest.mark.parametrize("title", [" ", "x" * 201, 5], ids=["blank", "long", "number"])
def test_an_unusable_title_is_refused(thread, owner, title):
    with unchanged(thread, owner), pytest.raises(Invalid):
        rename_thread(thread, owner, title)


def test_a_rename_replaces_a_generated_title_and_never_the_reverse(thread, owner):
    first = prompt(thread, owner, "Hi").message.id
    with watching(thread, owner) as viewer:
        offer_title(thread, "Generated", first)
        rename_thread(thread, owner, "Mine")
        offer_title(thread, "Generated again", first)
    assert [frame["title"] for frame in viewer.frames] == ["Generated", "Mine"]


def test_a_title_made_from_a_message_off_the_branch_is_dropped(thread, owner):
    answering(thread, owner)
    queued = prompt(thread, owner, "Queued").message.id
    with unchanged(thread, owner):
        offer_title(thread, "Stale", queued)
        offer_title(thread, "Stale", uuid4())


def test_nothing_late_brings_a_deleted_thread_back(thread, owner):
    running = answering(thread, owner)
    prompt(thread, owner, "Queued")
    delete_thread(thread, owner)
    assert running.say("late") is Refused.STALE
    with pytest.raises(Superseded):
        running.finish()
    with pytest.raises(NotFound):
        offer_title(thread, "Late", running.message_id)
    with pytest.raises(NotFound):
        store_summary(thread, running.message_id, "Late", "m")
    assert not Turn.objects.active()
    assert not Member.objects.listed_for(owner.pk)


def test_purging_removes_a_deleted_threads_rows_in_batches_and_no_others(thread, owner, monkeypatch):
    monkeypatch.setattr(purging, "PURGE_BATCH", 3)
    kept = new_thread(owner)
    for id in (thread, kept):
        converse(id, owner, 4)
        store_summary(id, look(id, owner).messages[-1]["id"], "Summary", "m")
    delete_thread(thread, owner)
    assert not purge_deleted()
    Thread.objects.update(deleted_at=F("deleted_at") - threads.KEEP_TRASHED - purging.KEEP_DELETED * 2)
    tables = (Event, Message, Turn, Summary, Member)
    with unchanged(kept, owner):
        left = [Event.objects.count() + Message.objects.count()]
        while purge_deleted():
            left.append(Event.objects.count() + Message.objects.count())
            assert left[-2] - left[-1] <= 3
    for table in tables:
        assert {str(id) for id in table.objects.values_list("thread_id", flat=True)} == {kept}
    assert str(Thread.objects.get().id) == kept
