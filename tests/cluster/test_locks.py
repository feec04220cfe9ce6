"""Real row locks and snapshots, which SQLite doesn't have."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest
from django.db import connection

from tests.support.stored import answering, new_thread
from tests.support.viewer import look
from threads.actions.prompts import prompt
from threads.log.deltas import Refused, append_deltas
from threads.log.frames import Commit
from threads.log.transactions import reading
from threads.models import Thread

pytestmark = [pytest.mark.usefixtures("on_postgresql"), pytest.mark.django_db(transaction=True)]


@contextmanager
def locked(thread, *, for_good=True):
    """Another process, in the middle of a change to this thread."""
    with psycopg.connect(**connection.get_connection_params()) as other:
        if for_good:
            other.execute("SET idle_in_transaction_session_timeout = 0")
        other.execute("SELECT 1 FROM threads_thread WHERE id = %s FOR NO KEY UPDATE", [thread])
        yield other
        other.close()


def test_a_batch_passes_over_a_locked_thread_and_tells_it_from_a_purged_one(owner):
    held, purged, free = threads = [new_thread(owner) for _ in range(3)]
    appends = [answering(thread, owner).append(" more") for thread in threads]
    Thread.objects.filter(id=purged).delete()
    with locked(held):
        results = append_deltas(appends)
    assert results[:2] == [Refused.LOCKED, Refused.STALE]
    assert look(free, owner).said[-1] == ("So far more", "streaming")
    assert isinstance(append_deltas(appends[:1])[0], Commit)
    assert look(held, owner).said[-1] == ("So far more", "streaming")


async def test_commands_that_wait_for_a_locked_thread_let_other_threads_pass(live, owner):
    held, free = await live.thread(owner), await live.thread(owner)
    tab = await live.tab(owner, free)
    with locked(held):
        waiting = [asyncio.create_task(live.do(prompt, held, owner, f"No. {n}")) for n in range(6)]
        await live.answering(tab, free)
        assert not any(task.done() for task in waiting)
    await asyncio.gather(*waiting)
    said = [text for text, _ in (await live.look(held, owner)).said if text]
    assert sorted(said) == [f"No. {n}" for n in range(6)]


def test_a_process_that_froze_inside_a_transaction_loses_its_lock_and_its_write(owner):
    thread = new_thread(owner, "Before")
    with locked(thread, for_good=False) as frozen:
        frozen.execute("UPDATE threads_thread SET title = 'Late' WHERE id = %s", [thread])
        prompt(thread, owner, "Hi")
        with pytest.raises(psycopg.Error):
            frozen.commit()
    assert Thread.objects.get(id=thread).title == "Before"


def test_a_reader_sees_one_moment_while_another_connection_commits(owner):
    thread = new_thread(owner)
    running = answering(thread, owner)

    def say():
        running.say(" more")
        connection.close()

    with reading(), ThreadPoolExecutor() as elsewhere:
        before = look(thread, owner)
        elsewhere.submit(say).result()
        look(thread, owner).assert_equals(before)
    assert look(thread, owner).said[-1] == ("So far more", "streaming")
