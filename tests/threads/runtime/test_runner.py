import asyncio

import pytest

import threads.runtime
from sessions_core.agent.context import CONTINUE
from sessions_core.model import ModelError
from tests.support.live import Gate, eventually
from tests.support.stored import share
from threads.actions.prompts import prompt
from threads.actions.threads import delete_thread, rename_thread


def told(call):
    return [said.text for said in call.request.conversation]


async def test_a_turn_outlives_the_last_tab_and_then_unloads_its_session(live, owner):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    call = await live.answering(tab, thread, "A")
    await tab.leave()
    assert live.refs() == {thread: 1}
    call.answer("B")
    await live.refs_become({})
    assert (await live.look(thread, owner)).said[-1] == ("AB", "complete")


async def test_an_open_during_the_unload_gets_a_session_with_everything_saved(live, owner):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    call = await live.answering(tab, thread, "A")
    gate = live.runtime.lanes.journal = Gate(live.runtime.lanes.journal)
    call.send("B")
    await gate.reached()
    [(session, _)] = live.runtime.registry.live()
    stopping = asyncio.create_task(live.runtime.bus.stop(session.id))
    await call.closed()
    late = await live.tab(owner)
    await late.socket.send_json_to({"type": "open", "thread": thread})
    assert not stopping.done()
    gate.open()
    await stopping
    continued = await live.model.next_call()
    assert told(continued) == ["Hi", "AB", CONTINUE]
    continued.answer("C")
    await late.sees(thread, "C", "complete")


async def test_threads_that_end_fail_or_stop_leave_the_others_streaming(live, owner):
    ids = ends, fails, stops, goes_on = [await live.thread(owner) for _ in range(4)]
    tab = await live.tab(owner, *ids)
    calls = {thread: await live.answering(tab, thread, thread) for thread in ids}
    calls[ends].finish()
    calls[fails].fail(ModelError("unreachable", "No answer."))
    await tab.ask("cancel", stops)
    for thread, status in [(ends, "complete"), (fails, "failed"), (stops, "cancelled")]:
        await tab.sees(thread, thread, status)
        await tab.sees_idle(thread)
    calls[goes_on].send("!")
    await tab.sees(goes_on, goes_on + "!", "streaming")
    for thread in ids:
        tab.viewers[thread].assert_equals(await live.look(thread, owner))
        assert bool(tab.viewers[thread].messages[-1]["error"]) == (thread == fails)


@pytest.mark.parametrize("interrupts", [False, True])
async def test_stopping_closes_the_request_keeps_the_text_and_drops_late_chunks(
    live, owner, thread, interrupts
):
    tab = await live.tab(owner, thread)
    old = await live.answering(tab, thread)
    await tab.ask("prompt", thread, text="Next", if_busy="interrupt" if interrupts else "queue")
    if not interrupts:
        await tab.ask("cancel", thread)
    old.send("late")
    await old.closed()
    new = await live.model.next_call()
    assert told(new) == ["Hi", "So far", "Next"]
    new.answer("New")
    await tab.sees(thread, "New", "complete")
    assert tab.viewers[thread].said[1] == ("So far", "cancelled")


async def test_deleting_a_thread_stops_its_turn_ends_its_feeds_and_frees_its_session(live, owner, thread):
    tab = await live.tab(owner, thread)
    call = await live.answering(tab, thread)
    await tab.ask("prompt", thread, text="Queued")
    await live.do(delete_thread, thread, owner)
    await call.closed()
    await tab.until(lambda: tab.viewers[thread].closed == "deleted")
    await eventually(lambda: not live.runtime.runner.threads and not live.refs())
    assert live.model.calls == [call]


async def test_a_turn_that_waited_does_not_start_for_a_thread_deleted_meanwhile(live, owner, thread):
    async with live.runtime.registry.open(thread) as session, session.working():
        await live.do(prompt, thread, owner, "Hi")
        await live.refs_become({thread: 2})
        await live.do(delete_thread, thread, owner)
    await eventually(lambda: not live.runtime.runner.threads)
    assert live.model.calls == []


@pytest.mark.parametrize(
    ("error", "code"),
    [(ModelError("unreachable", "No answer."), "unreachable"), (KeyError("k3y"), "internal")],
)
async def test_a_model_that_is_down_fails_its_turn_and_the_next_prompt_works(
    live, owner, thread, error, code
):
    tab = await live.tab(owner, thread)
    for text in ("Hi", "Again"):
        await tab.ask("prompt", thread, text=text)
    (await live.model.next_call()).fail(error)
    (await live.model.next_call()).answer("Back")
    await tab.sees(thread, "Back", "complete")
    finished = tab.viewers[thread].of_type("turn.finished")[0]
    assert (finished["reason"], finished["error"]["code"]) == ("error", code)
    assert "k3y" not in str(tab.frames)


async def test_a_notice_shows_until_the_first_token(live, owner, thread):
    tab = await live.tab(owner, thread)
    await tab.ask("prompt", thread, text="Hi")
    call = await live.model.next_call()
    call.notice("Downloading")
    await tab.until(lambda: tab.viewers[thread].fields["notice"] == "Downloading")
    call.send("A")
    await tab.sees(thread, "A", "streaming")
    assert tab.viewers[thread].fields["notice"] == ""


async def test_the_model_is_told_who_speaks_in_a_shared_thread(live, owner, ann, thread):
    await live.do(share, thread, owner, ann)
    await live.do(prompt, thread, ann, "Hi")
    assert told(await live.model.next_call()) == ["ann: Hi"]


@pytest.mark.parametrize(("renamed", "title"), [(False, "Generated"), (True, "Mine")])
async def test_a_title_is_generated_unless_a_rename_comes_first(live, owner, thread, renamed, title):
    await live.do(prompt, thread, owner, "Hi")
    (await live.model.next_call()).answer("Hello")
    call = await live.model.next_call(background=True)
    if renamed:
        await live.do(rename_thread, thread, owner, "Mine")
    call.answer("Generated")
    await live.refs_become({})
    assert (await live.look(thread, owner)).fields["title"] == title


async def test_the_next_process_continues_a_turn_that_shutdown_cut_off(live, owner, thread):
    tab = await live.tab(owner, thread)
    call = await live.answering(tab, thread)
    await threads.runtime.stop(0)
    assert call.is_closed
    await live.start()
    await live.runtime.tick.mend_turns()
    assert told(await live.model.next_call()) == ["Hi", "So far", CONTINUE]
    assert (await live.look(thread, owner)).said[1] == ("So far", "interrupted")
