import asyncio

import pytest

from sessions_core.agent.loop import run_turn
from sessions_core.model import ModelError
from sessions_core.ports import Superseded, TurnInput
from sessions_core.stream import Stream, StreamState
from tests.sessions_core.host import Notes, begin, entry, settle


class Answering:
    """A turn, run as the runtime runs one: on its own lease, as the session's stream."""

    def __init__(self, host, model, thread="t", generation=0):
        self.notes = Notes()
        self.task = asyncio.create_task(self._run(host, model, thread, generation))

    async def _run(self, host, model, thread, generation):
        turn = TurnInput(model, "", [entry("1", "user", thread)])
        async with host.registry.open(thread) as self.session, self.session.working() as state:
            return await state.run(Stream(generation), lambda: run_turn(turn, self.notes))


async def test_one_thread_ending_failing_or_being_stopped_has_no_effect_on_another(host, model):
    turns, calls = {}, {}
    for thread in ("ends", "fails", "stopped", "lasts"):
        turns[thread] = Answering(host, model, thread)
        calls[thread] = await model.next_call()
        calls[thread].send(thread)
        await calls[thread].delivered()
    calls["ends"].finish()
    calls["fails"].fail(ModelError("down", "It is down."))
    turns["stopped"].session.stream.advance(1)
    await settle()
    assert host.refs() == {"lasts": 1}
    calls["lasts"].answer(" on")
    ends, fails, stopped, lasts = await asyncio.gather(
        *(turn.task for turn in turns.values()), return_exceptions=True
    )
    assert (ends.reason, fails.reason, lasts.reason) == ("end_turn", "error", "end_turn")
    assert isinstance(stopped, Superseded)
    assert [turn.notes.text for turn in turns.values()] == ["ends", "fails", "stopped", "lasts on"]


async def test_closing_the_last_tab_does_not_stop_an_answer(host, model):
    tab, turn = await host.hold(), Answering(host, model)
    call = await model.next_call()
    await tab.release()
    call.answer("whole")
    assert ((await turn.task).reason, turn.notes.text) == ("end_turn", "whole")


@pytest.mark.parametrize("by", ["generation", "stop"])
async def test_an_abort_closes_the_request_keeps_the_text_and_drops_late_chunks(host, model, by):
    turn = Answering(host, model)
    call = await model.next_call()
    call.send("so far")
    await call.delivered()
    if by == "generation":
        turn.session.stream.advance(1)
    else:
        await begin(host.bus.stop(turn.session.id))
    call.answer(" late")
    with pytest.raises(Superseded):
        await turn.task
    assert (call.is_closed, turn.notes.text, turn.session.stream.current) == (True, "so far", None)


async def test_news_of_its_own_or_an_older_generation_leaves_a_turn_running(host, model):
    turn = Answering(host, model, generation=2)
    call = await model.next_call()
    turn.session.stream.advance(2)
    turn.session.stream.advance(1)
    call.finish()
    assert (await turn.task).reason == "end_turn"
    assert turn.session.stream.generation == 2


async def test_a_turn_that_went_stale_while_it_waited_never_asks_the_model(host, model):
    first = Answering(host, model)
    await model.next_call()
    second = Answering(host, model)
    await settle()
    first.session.stream.advance(1)
    await settle()
    assert len(model.calls) == 1
    assert [type(turn.task.exception()) for turn in (first, second)] == [Superseded, Superseded]


async def test_a_closed_state_starts_nothing():
    state = StreamState(0)
    state.close()
    with pytest.raises(Superseded):
        await state.run(Stream(0), settle)


async def test_a_second_abort_does_not_cut_short_the_closing_of_the_request():
    state, may_close, closed = StreamState(0), asyncio.Event(), []

    async def work():
        try:
            await asyncio.Event().wait()
        finally:
            closed.append(await may_close.wait())

    running = await begin(state.run(Stream(0), work))
    for generation in (1, 2):
        state.advance(generation)
        await settle()
    may_close.set()
    with pytest.raises(Superseded):
        await running
    assert closed == [True]


async def test_a_cancelled_turn_stays_cancelled_and_closes_its_request(host, model):
    turn = Answering(host, model)
    call = await model.next_call()
    turn.task.cancel()
    await settle()
    assert (turn.task.cancelled(), call.is_closed) == (True, True)
