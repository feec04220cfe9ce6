import pytest
from django.db import OperationalError

from tests.support.live import Gate, eventually, unannounced
from tests.support.stored import age_events, share
from threads.actions.members import remove_member
from threads.actions.prompts import prompt
from threads.actions.threads import delete_thread, rename_thread
from threads.live import feed
from threads.log.backlog import read_backlog
from threads.log.frames import Commit
from threads.log.pruning import prune_events
from threads.runtime.hints import HINT_CHARACTERS


@pytest.fixture
def rename(live, thread, owner):
    return lambda title: live.do(rename_thread, thread, owner, title)


async def titles_until(tab, thread, last):
    viewer = tab.viewers[thread]
    await tab.until(lambda: viewer.fields.get("title") == last)
    return [(frame["type"], frame["title"]) for frame in viewer.frames if "title" in frame][1:]


def updates(titles):
    return [("thread.updated", title) for title in titles]


async def test_a_gap_is_filled_from_the_log(live, owner, thread, rename):
    tab = await live.tab(owner, thread)
    with unannounced():
        await rename("A")
    await rename("B")
    assert await titles_until(tab, thread, "B") == updates("AB")


async def test_a_repeated_hint_is_dropped(live, owner, thread, rename):
    tab = await live.tab(owner, thread)
    await rename("A")
    live.runtime.hints.publish(Commit(thread, 0, await live.do(read_backlog, thread, owner.pk, 0)))
    await rename("B")
    assert await titles_until(tab, thread, "B") == updates("AB")


async def test_a_gap_that_was_pruned_gets_a_snapshot(live, owner, thread, rename):
    tab = await live.tab(owner, thread)
    with unannounced():
        await rename("A")
    await live.do(age_events, thread)
    await live.do(prune_events)
    await rename("B")
    assert await titles_until(tab, thread, "B") == [("snapshot", "B")]


async def test_the_tick_delivers_a_lost_last_event(live, owner, thread, rename):
    tab = await live.tab(owner, thread)
    with unannounced():
        await rename("A")
    await live.runtime.tick.mend_feeds()
    assert await titles_until(tab, thread, "A") == updates("A")


async def test_an_event_just_after_the_snapshot_was_read_is_not_missed(live, owner, thread, rename):
    tab, witness = await live.tab(owner), await live.tab(owner, thread)
    gate = live.runtime.lanes.read = Gate(live.runtime.lanes.read, after=True)
    await tab.socket.send_json_to({"type": "open", "thread": thread})
    await gate.reached()
    await rename("A")
    await titles_until(witness, thread, "A")
    gate.open()
    assert await titles_until(tab, thread, "A") == updates("A")


async def test_a_feed_outlives_a_database_that_is_away(live, owner, thread, rename, monkeypatch):
    tab, faults = await live.tab(owner, thread), [OperationalError("away")]

    def read(*args):
        if faults:
            raise faults.pop()
        return read_backlog(*args)

    monkeypatch.setattr(feed, "read_backlog", read)
    with unannounced():
        await rename("A")
    await rename("B")
    await eventually(lambda: not faults)
    await live.runtime.tick.mend_feeds()
    assert await titles_until(tab, thread, "B") == updates("AB")


async def test_a_commit_too_large_for_a_hint_is_read_from_the_log(live, owner, thread):
    tab, text = await live.tab(owner, thread), "x" * HINT_CHARACTERS
    await live.do(prompt, thread, owner, text)
    await tab.sees(thread, text, "complete")


async def test_a_usable_cursor_gets_just_the_later_events(live, owner, thread, rename):
    await rename("A")
    tab = await live.tab(owner)
    tab.viewers[thread] = await live.look(thread, owner)
    await rename("B")
    await tab.open(thread, after=1)
    assert await titles_until(tab, thread, "B") == updates("B")


async def test_a_cursor_beyond_the_head_gets_a_snapshot_and_then_events(live, owner, thread, rename):
    tab = await live.tab(owner)
    assert (await tab.open(thread, after=99)).seq == 0
    await rename("A")
    assert await titles_until(tab, thread, "A") == updates("A")


async def test_opening_again_restarts_the_feed_on_the_same_lease(live, owner, thread):
    tab = await live.tab(owner, thread)
    sessions = live.runtime.live_sessions()
    viewer = await tab.open(thread)
    await tab.until(lambda: len(viewer.of_type("snapshot")) == 2)
    assert live.runtime.live_sessions() == sessions
    await tab.ask("close", thread)
    await live.refs_become({})


@pytest.mark.parametrize("hint_lost", [False, True])
async def test_a_removed_member_gets_no_later_event(live, owner, ann, thread, rename, hint_lost):
    await live.do(share, thread, owner, ann)
    removed, staying = await live.tab(ann, thread), await live.tab(owner, thread)
    if hint_lost:
        with unannounced():
            await live.do(remove_member, thread, owner, "ann")
    else:
        await live.do(remove_member, thread, owner, "ann")
    await rename("Secret")
    await removed.until(lambda: removed.viewers[thread].closed == "forbidden")
    await titles_until(staying, thread, "Secret")
    await live.refs_become({thread: 1})
    assert "Secret" not in str(removed.frames)


async def test_the_tick_ends_the_feed_of_a_thread_deleted_elsewhere(live, owner, thread):
    tab = await live.tab(owner, thread)
    with unannounced():
        await live.do(delete_thread, thread, owner)
    await live.runtime.tick.mend_feeds()
    await tab.until(lambda: tab.viewers[thread].closed == "deleted")
    await live.refs_become({})
