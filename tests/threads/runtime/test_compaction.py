from sessions_core.model import ContextExceededError, Usage
from threads.actions.prompts import prompt

LONG = "word " * 2_000


async def long_thread(live, owner, used=1):
    """Two long prompts with their answers, the last of which reports this much of the window as used."""
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    for number, usage in enumerate((1, used)):
        await live.do(prompt, thread, owner, f"{number} {LONG}")
        call = await live.model.next_call()
        call.send(f"Answer {number}")
        call.finish(usage=Usage(usage, 0))
        await tab.sees(thread, f"Answer {number}", "complete")
    return thread, tab


def texts(call):
    return [said.text for said in call.request.conversation]


async def test_near_the_window_older_messages_become_a_summary_and_stay_stored(live, owner):
    live.model.context_tokens = 10_000
    thread, tab = await long_thread(live, owner)
    await live.do(prompt, thread, owner, LONG)
    for _slice in range(2):
        (await live.model.next_call(background=True)).answer("In short")
    call = await live.model.next_call()
    assert texts(call) == ["The conversation so far, in summary:\n\nIn short", LONG]
    call.answer("Fine")
    await tab.sees(thread, "Fine", "complete")
    viewer = tab.viewers[thread]
    assert (len(viewer.messages), viewer.fields["compaction"]["position"]) == (6, 3)

    await live.do(prompt, thread, owner, "More")
    assert texts(await live.model.next_call())[1:] == [LONG, "Fine", "More"]


async def test_a_refused_context_is_compacted_and_tried_once_more(live, owner):
    live.model.context_tokens = None
    thread, tab = await long_thread(live, owner)
    await live.do(prompt, thread, owner, "More")
    (await live.model.next_call()).fail(ContextExceededError("Too long."))
    (await live.model.next_call(background=True)).answer("In short")
    again = await live.model.next_call()
    assert texts(again)[1:] == ["More"]
    again.fail(ContextExceededError("Still too long."))
    await tab.sees(thread, "", "failed")
    assert tab.viewers[thread].messages[-1]["error"]["detail"] == "Still too long."


async def test_an_idle_session_compacts_ahead_of_time(live, owner):
    live.model.context_tokens = 10_000
    thread, tab = await long_thread(live, owner, used=7_000)
    (await live.model.next_call(background=True)).answer("In short")
    viewer = tab.viewers[thread]
    await tab.until(lambda: viewer.fields["compaction"])
    assert viewer.fields["compaction"]["position"] == 1
    assert viewer.fields["context"]["used"] < 6_000
    await live.refs_become({thread: 1})
