import asyncio

import pytest
from django.db import DataError, OperationalError

from sessions_core.model import Delta
from sessions_core.ports import Superseded
from tests.support.live import Gate, unannounced
from tests.support.stored import Running, new_thread
from threads.actions import steps
from threads.actions.prompts import cancel, prompt
from threads.log.deltas import Refused, append_deltas
from threads.runtime import journal, rounds
from threads.runtime.journal import ReplyLost, TurnWriter


@pytest.fixture
def batches(monkeypatch):
    """Each commit's texts. Nothing is committed for its age alone, and the database refuses "poison"."""
    stored = []

    def append(appends):
        texts = [piece.text for append in appends for piece in append.pieces]
        if any("poison" in text for text in texts):
            raise DataError("refused")
        stored.append(texts)
        return append_deltas(appends)

    monkeypatch.setattr(journal, "append_deltas", append)
    monkeypatch.setattr(rounds, "SHORTEST_SECONDS", 3600)
    return stored


async def new_writer(live, user):
    with unannounced():
        thread = await live.do(new_thread, user)
        await live.do(prompt, thread, user, "Hi")
        running = await live.do(Running, thread)
    return TurnWriter(live.runtime.journal, running.claim, running.message_id)


async def stored(live, writer, user):
    await asyncio.wait_for(writer.flush(), 10)
    return (await live.look(writer.claim.thread_id, user)).messages[-1]["text"]


def write(writer, *texts):
    for text in texts:
        writer.write(Delta("text", text))


async def test_the_first_token_goes_at_once_and_a_thousand_more_in_one_commit(live, owner, thread, batches):
    tab = await live.tab(owner, thread)
    call = await live.answering(tab, thread, "First")
    for _ in range(1000):
        call.send("x")
        await call.delivered()
    call.finish()
    await tab.sees(thread, "First" + "x" * 1000, "complete")
    assert batches == [["First"], ["x" * 1000]]


async def test_later_tokens_are_shown_without_waiting_for_the_end(live, owner, thread):
    tab = await live.tab(owner, thread)
    call = await live.answering(tab, thread, "A")
    call.send("B")
    await tab.sees(thread, "AB", "streaming")


async def test_streams_are_committed_together_and_parts_kept_apart(live, owner, batches):
    one, other = await new_writer(live, owner), await new_writer(live, owner)
    one.write(Delta("reasoning", "Hm"))
    write(one, "A", "B")
    write(other, "C")
    assert (await stored(live, one, owner), await stored(live, other, owner)) == ("AB", "C")
    assert batches == [["Hm", "AB", "C"]]


async def test_a_first_token_does_not_cut_short_the_merging_of_other_streams(live, owner, batches):
    older, newer = await new_writer(live, owner), await new_writer(live, owner)
    write(older, "A")
    await older.flush()
    write(older, "B")
    write(newer, "First")
    await newer.flush()
    write(older, "C")
    await older.flush()
    assert batches == [["A"], ["First"], ["BC"]]


async def test_a_token_is_not_shown_before_its_commit(live, owner, thread):
    tab = await live.tab(owner, thread)
    gate = live.runtime.lanes.journal = Gate(live.runtime.lanes.journal)
    await tab.ask("prompt", thread, text="Hi")
    (await live.model.next_call()).send("Held")
    await gate.reached()
    await tab.ask("cancel", thread)
    gate.open()
    await live.refs_become({thread: 1})
    await tab.sees(thread, "", "cancelled")
    assert not tab.viewers[thread].of_type("message.delta")
    assert (await live.look(thread, owner)).said[-1] == ("", "cancelled")


async def test_a_pen_of_an_older_generation_writes_nothing_and_is_told(live, owner):
    writer = await new_writer(live, owner)
    await live.do(cancel, writer.claim.thread_id, owner)
    write(writer, "late")
    assert await stored(live, writer, owner) == ""
    with pytest.raises(Superseded):
        write(writer, "later")


async def test_a_write_whose_reply_was_lost_is_stored_once(live, owner, monkeypatch):
    faults = [OperationalError("connection lost")]

    def append(appends):
        results = append_deltas(appends)
        if faults:
            raise faults.pop()
        return results

    monkeypatch.setattr(journal, "append_deltas", append)
    writer = await new_writer(live, owner)
    gate = live.runtime.lanes.journal = Gate(live.runtime.lanes.journal)
    write(writer, "A")
    await gate.reached()
    write(writer, "B")
    gate.open()
    assert await stored(live, writer, owner) == "AB"


async def test_a_step_whose_reply_was_lost_is_taken_once(live, owner, monkeypatch):
    writer = await new_writer(live, owner)
    lane, faults = live.runtime.lanes.write, [OperationalError("connection lost")]

    async def lossy(work, *args):
        await lane(work, *args)
        if faults:
            raise faults.pop()

    with monkeypatch.context() as patch:
        patch.setattr(live.runtime.lanes, "write", lossy)
        with pytest.raises(ReplyLost):
            await writer.apply(steps.set_notice, "Retrying")


async def test_refused_text_does_not_hold_up_the_batch(live, owner, batches):
    refused, other = await new_writer(live, owner), await new_writer(live, owner)
    write(refused, "poison")
    write(other, "Fine")
    assert (await stored(live, other, owner), await stored(live, refused, owner)) == ("Fine", "")


async def test_an_answer_whose_last_text_was_refused_is_not_called_complete(live, owner, thread, batches):
    tab = await live.tab(owner, thread)
    (await live.answering(tab, thread)).answer("poison")
    await tab.sees_idle(thread)
    assert tab.viewers[thread].said[-1] == ("So far", "failed")


async def test_a_locked_thread_is_passed_over_and_loses_nothing(live, owner, monkeypatch):
    held, other = await new_writer(live, owner), await new_writer(live, owner)
    locked = {held.claim.thread_id}

    def append(appends):
        return [Refused.LOCKED if a.thread_id in locked else append_deltas([a])[0] for a in appends]

    monkeypatch.setattr(journal, "append_deltas", append)
    write(held, "A")
    write(other, "Fine")
    assert await stored(live, other, owner) == "Fine"
    write(held, "B")
    locked.clear()
    assert await stored(live, held, owner) == "AB"
