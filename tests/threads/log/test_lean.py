import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.stored import age_events, answering, converse
from tests.support.viewer import look, watching
from threads.actions import queue, steps, turns
from threads.actions.prompt_edits import edit_queued
from threads.actions.prompts import prompt
from threads.log import backlog, events, pages, pruning
from threads.log.backlog import read_backlog
from threads.log.change import changing
from threads.log.overlay import overlay
from threads.log.pruning import prune_events
from threads.log.shapes import message_shape
from threads.models import Event, Message


def call(id, **more):
    return {"type": "tool_call", "id": id, "name": "blob", "arguments": "{}", **more}


def result(id, content="ok"):
    return {"type": "tool_result", "id": id, "name": "blob", "content": content, "is_error": False}


def step(running, action, *args):
    with turns.claimed(running.claim) as change:
        action(change, *args)


def logged():
    return "".join(Event.objects.values_list("frame", flat=True))


def test_the_log_and_a_lean_feed_hold_each_text_once(thread, owner):
    running = answering(thread, owner, "<said>")
    queued = prompt(thread, owner, "<queued>").message
    step(running, steps.add_parts, [call("a", arguments="<arguments>")])
    step(running, steps.amend_call, {"id": "a", "name": "<renamed>"})
    step(running, steps.add_parts, [result("a", "<result>")])
    edit_queued(thread, owner, queued.id, if_busy="interrupt")
    sent = "".join(frame.text for frame in read_backlog(thread, owner.pk, 0, lean=True))
    [snapshot] = read_backlog(thread, owner.pk, None, lean=True)
    for text in ("<said>", "<queued>", "<arguments>", "<renamed>", "<result>"):
        assert (logged().count(text), sent.count(text), snapshot.text.count(text)) == (1, 1, 1)


def test_a_step_neither_reads_nor_rewrites_the_answer_so_far(thread, owner):
    running = answering(thread, owner)
    step(running, steps.add_parts, [call("a"), result("a", "x" * 50_000), call("b")])
    with CaptureQueriesContext(connection) as queries:
        step(running, steps.amend_call, {"id": "b", "name": "other"})
        step(running, steps.add_parts, [result("b")])
    statements = [query["sql"] for query in queries]
    assert sum(map(len, statements)) < 10_000
    assert not [sql for sql in statements if '"parts"' in sql or ("SELECT" in sql and '"frame"' in sql)]


@pytest.mark.parametrize("lean", [False, True])
@pytest.mark.parametrize("finished", [False, True])
def test_from_every_cursor_each_event_leads_to_the_snapshot_of_its_moment(thread, owner, lean, finished):
    running = answering(thread, owner)
    queued = prompt(thread, owner, "Next").message
    changes = [
        lambda: step(running, steps.add_parts, [call("a"), call("b")]),
        lambda: step(running, steps.amend_call, {"id": "a", "arguments": "[1]"}),
        lambda: edit_queued(thread, owner, queued.id, "Edited"),
        lambda: step(running, steps.add_parts, [result("a")]),
        lambda: running.say(" and more", part=4),
        lambda: edit_queued(thread, owner, queued.id, "Edited again"),
        lambda: step(running, steps.add_parts, [call("a")]),
        *[running.finish] * finished,
    ]
    moments, viewers = [], []
    for change in changes:
        viewers.append(look(thread, owner, lean))
        change()
        moments.append(look(thread, owner))
    for viewer in viewers:
        frames = read_backlog(thread, owner.pk, viewer.seq, lean)
        assert "snapshot" not in [frame.type for frame in frames]
        for moment in [moment for moment in moments if moment.seq > viewer.seq]:
            viewer.read([frame for frame in frames if viewer.seq < frame.seq <= moment.seq])
            viewer.assert_equals(moment)


def test_a_calls_signature_is_kept_for_the_model_and_sent_to_no_feed(thread, owner):
    running = answering(thread, owner)
    step(running, steps.add_parts, [call("a", signature="sealed")])
    assert overlay(Message.objects.get(id=running.message_id)).parts[1]["signature"] == "sealed"
    running.finish()
    for lean in (False, True):
        assert not [frame for frame in read_backlog(thread, owner.pk, 0, lean) if "sealed" in frame.text]


def test_an_answer_that_an_earlier_version_began_goes_on(thread, owner):
    running, early = answering(thread, owner), look(thread, owner)
    with changing(thread) as change:
        answer = queue.streaming_answer(change)
        answer.parts.append(call("a"))
        change.emit(events.MessageSaved(message_shape(answer)))
        answer.seq = change.thread.seq
        answer.save()
    assert [frame.type for frame in read_backlog(thread, owner.pk, early.seq, lean=True)] == ["snapshot"]
    with watching(thread, owner) as viewer:
        step(running, steps.add_parts, [result("a")])
        running.say(", done", part=3)
        running.finish()
    assert viewer.said[-1] == ("So far, done", "complete")
    assert not viewer.of_type("snapshot")
    early.read(read_backlog(thread, owner.pk, early.seq)).assert_equals(viewer)


def test_whole_messages_come_in_bounded_pieces_or_give_way_to_a_snapshot(thread, owner, monkeypatch):
    monkeypatch.setattr(backlog, "REPLAY_CHARACTERS", 20_000)
    running, viewer = answering(thread, owner), look(thread, owner)
    for id in "abcdefgh":
        step(running, steps.add_parts, [call(id), result(id, "x" * 1_000)])
    assert [frame.type for frame in read_backlog(thread, owner.pk, viewer.seq)] == ["snapshot"]
    while piece := read_backlog(thread, owner.pk, viewer.seq, in_pieces=True):
        assert sum(len(frame.text) for frame in piece) <= 20_000
        viewer.read(piece)
    assert len(viewer.of_type("message.saved")) == 8
    viewer.assert_equals(look(thread, owner))


def test_a_message_whose_beginning_is_pruned_comes_in_a_snapshot(thread, owner):
    running = answering(thread, owner)
    cursor = look(thread, owner).seq
    step(running, steps.add_parts, [call("a")])
    running.finish()
    Event.objects.filter(seq__lte=cursor).delete()
    assert [frame.type for frame in read_backlog(thread, owner.pk, cursor)] == ["snapshot"]


def test_an_unfinished_answer_keeps_its_calls_however_old(thread, owner):
    running = answering(thread, owner)
    step(running, steps.add_parts, [call("a"), result("a")])
    age_events(thread)
    prune_events()
    running.finish()
    assert look(thread, owner).messages[-1]["parts"][1:] == [call("a"), result("a")]


def test_a_batch_of_pruning_ends_at_its_size_in_bytes(thread, owner, monkeypatch):
    monkeypatch.setattr(pruning, "BATCH_BYTES", 25_000)
    converse(thread, owner, 1)
    for _ in range(4):
        answering(thread, owner, "語" * 10_000).finish()
    age_events(thread)
    for left in (3, 2, 1, 0):
        prune_events()
        assert logged().count("語") == left * 10_000


@pytest.mark.parametrize("lean", [False, True])
def test_a_long_queue_fits_the_page_and_says_which_prompts_are_shortened(thread, owner, monkeypatch, lean):
    monkeypatch.setattr(pages, "QUEUE_CHARACTERS", 15_000)
    answering(thread, owner)
    for text in ("a" * 10_000, "b" * 10_000, "short"):
        prompt(thread, owner, text)
    queued = json.loads(read_backlog(thread, owner.pk, None, lean)[0].text)["messages"][2:]
    assert [(each["parts"][0]["text"], each.get("shortened")) for each in queued] == [
        ("a" * 10_000, None),
        ("b" * 500 + "…", True),
        ("short", None),
    ]
    assert pages.read_message(Message.objects.first().thread, queued[1]["id"])["text"] == "b" * 10_000
