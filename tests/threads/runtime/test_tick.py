from datetime import timedelta
from unittest import mock
from uuid import uuid4

import pytest
from django.utils import timezone

from tests.support.live import unannounced
from tests.support.stored import PROCESS, Running, answering
from threads.actions.prompts import cancel, prompt
from threads.models import Process, SearchEntry
from threads.runtime import tick


async def test_the_tick_starts_a_turn_whose_wake_was_lost(live, owner, thread):
    with unannounced():
        await live.do(prompt, thread, owner, "Hi")
    assert not live.runtime.runner.threads
    await live.runtime.tick.mend_turns()
    assert (await live.model.next_call()).request.conversation[0].text == "Hi"


async def test_the_tick_closes_the_request_of_a_turn_stopped_elsewhere(live, owner, thread):
    call = await live.answering(await live.tab(owner, thread), thread)
    with unannounced():
        await live.do(cancel, thread, owner)
    await live.runtime.tick.mend_feeds()
    await call.closed()


async def test_the_tick_leaves_a_running_turn_alone(live, owner, thread):
    tab = await live.tab(owner, thread)
    call = await live.answering(tab, thread, "A")
    await live.runtime.tick.mend_turns()
    await live.runtime.tick.mend_feeds()
    call.answer("B")
    await tab.sees(thread, "AB", "complete")


@pytest.mark.parametrize(("silence", "status"), [(-600, "streaming"), (11, "interrupted")])
async def test_only_a_silent_process_loses_its_turns(live, owner, thread, silence, status):
    beat_at = timezone.now() - timedelta(seconds=silence)
    await live.do(Process.objects.create, id=PROCESS, host="other", pid=1, beat_at=beat_at)
    with unannounced():
        await live.do(answering, thread, owner)
    await live.runtime.tick.mend_turns()
    assert (await live.look(thread, owner)).said[1] == ("So far", status)


@pytest.mark.parametrize("own", [True, False])
async def test_a_claimed_turn_that_nobody_runs_is_continued(live, owner, thread, own):
    with unannounced():
        await live.do(prompt, thread, owner, "Hi")
        await live.do(Running, thread, live.runtime.heartbeat.id if own else uuid4())
    await live.runtime.tick.mend_turns()
    await live.model.next_call()
    assert (await live.look(thread, owner)).said[1:] == [("", "interrupted"), ("", "streaming")]


async def test_a_feed_whose_hint_is_on_its_way_does_not_read_the_log(live, owner, thread, monkeypatch):
    follower = mock.AsyncMock(thread_id=thread, seq=0)
    head = (await live.do(prompt, thread, owner, "Hi")).seq

    async def hint_arrives(_seconds):
        follower.seq = head

    monkeypatch.setattr(tick, "asyncio", mock.Mock(sleep=hint_arrives))
    with live.runtime.viewers.following(follower):
        await live.runtime.tick.mend_feeds()
    assert follower.seq == head
    follower.catch_up.assert_not_called()


async def test_the_tick_completes_the_search_index(live, owner, thread):
    with unannounced():
        await live.do(prompt, thread, owner, "About 1,250")
    await live.do(lambda: SearchEntry.objects.update(terms="", whole=None))
    for chore in live.runtime.chores:
        await chore.step()
    assert await live.do(SearchEntry.objects.filter(terms__contains="1250").exists)
