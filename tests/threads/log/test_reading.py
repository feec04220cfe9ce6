from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.stored import answering, converse, new_thread
from tests.support.viewer import look, watching
from threads.actions.prompts import prompt
from threads.actions.threads import delete_thread
from threads.log import backlog, pages
from threads.log.backlog import Ended, read_backlog
from threads.log.heads import read_heads
from threads.log.overlay import overlay
from threads.log.pages import read_page
from threads.models import Message, Thread


def types(frames):
    return [frame.type for frame in frames]


def test_pages_cover_the_branch_once_and_only_the_latest_has_the_queue(thread, owner):
    converse(thread, owner, 3)
    answering(thread, owner)
    prompt(thread, owner, "Queued")
    row = Thread.objects.get()
    read = [read_page(row, limit=3)]
    while read[-1].earlier:
        read.append(read_page(row, read[-1].earlier, limit=3))
    assert [[m.position for m in page.messages] for page in read] == [[5, 6, 7, None], [2, 3, 4], [0, 1]]


def test_a_large_page_ends_early_but_holds_the_last_exchange(thread, owner, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_CHARACTERS", 1)
    converse(thread, owner, 2)
    page = read_page(Thread.objects.get())
    assert ([message.position for message in page.messages], page.earlier) == ([2, 3], 2)


def test_the_overlay_adds_each_delta_once_and_stores_nothing(thread, owner):
    converse(thread, owner, 1)
    running = answering(thread, owner, "A")
    with watching(thread, owner):
        running.say("B")
        running.say("Hm", 1, "reasoning")
        running.say("C", 2)
    message = overlay(overlay(Message.objects.streaming().get()))
    assert ([part["text"] for part in message.parts], message.text) == (["AB", "Hm", "C"], "ABC")
    assert Message.objects.streaming().get().parts == []


def test_every_cursor_within_the_log_gets_just_the_later_events(thread, owner):
    converse(thread, owner, 1)
    head = look(thread, owner).seq
    for after in range(head + 1):
        assert [f.seq for f in read_backlog(thread, owner.pk, after)] == list(range(after + 1, head + 1))


@pytest.mark.parametrize("after", [-1, 99, 10**30, -(10**30)])
def test_a_cursor_outside_the_log_gets_a_snapshot(thread, owner, after):
    converse(thread, owner, 1)
    assert types(read_backlog(thread, owner.pk, after)) == ["snapshot"]


@pytest.mark.parametrize("limit", ["REPLAY_EVENTS", "REPLAY_CHARACTERS"])
def test_a_long_backlog_gives_way_to_a_snapshot(thread, owner, monkeypatch, limit):
    monkeypatch.setattr(backlog, limit, 3)
    converse(thread, owner, 1)
    assert types(read_backlog(thread, owner.pk, 0)) == ["snapshot"]


def test_the_heads_of_any_number_of_threads_take_one_query(thread, owner, django_assert_num_queries):
    converse(thread, owner, 1)
    stored = Thread.objects.get(id=thread)
    with django_assert_num_queries(1):
        heads = read_heads([thread, *(str(uuid4()) for _ in range(2000))])
    assert heads == {thread: (stored.seq, stored.generation)}
    assert read_heads([]) == {}


def test_a_deleted_thread_has_neither_head_nor_backlog(thread, owner):
    kept = new_thread(owner)
    delete_thread(thread, owner)
    assert read_heads([thread, kept]) == {kept: (0, 0)}
    with pytest.raises(Ended) as ended:
        read_backlog(thread, owner.pk, 0)
    assert ended.value.reason == "deleted"


def test_a_long_thread_costs_no_more_queries_than_a_short_one(thread, owner):
    def cost():
        with CaptureQueriesContext(connection) as queries:
            running = answering(thread, owner)
            shown = look(thread, owner).messages
            running.finish()
        return len(queries), len(shown)

    converse(thread, owner, 1)
    queries, _ = cost()
    converse(thread, owner, 30)
    assert cost() == (queries, pages.PAGE_MESSAGES)
