from itertools import pairwise

from tests.threads.runtime.agent import call_to
from tests.threads.runtime.test_compaction import LONG, long_thread
from threads.actions.prompts import prompt


def notices_in(message):
    return [part["text"] for part in message["parts"] if part["type"] == "notice"]


async def test_a_loss_is_told_once_in_an_answer_and_never_to_the_model(live, owner):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    await live.do(prompt, thread, owner, "Plan it")
    first = await live.model.next_call()
    first.lose("No temperature.")
    first.finish(calls=[call_to("update_plan", entries=[])])
    second = await live.model.next_call()
    second.lose("No temperature.")
    second.answer("Done")
    await tab.sees(thread, "Done", "complete")
    assert notices_in(tab.viewers[thread].messages[-1]) == ["No temperature."]

    await live.do(prompt, thread, owner, "More")
    assert "No temperature." not in repr((await live.model.next_call()).request)


async def test_a_lasting_loss_is_told_once_in_a_thread_and_another_in_each_answer(live, owner):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    for text in ("One", "Two"):
        await live.do(prompt, thread, owner, "Hello")
        call = await live.model.next_call()
        call.lose("No caching.", lasting=True)
        call.lose("No tools.")
        call.answer(text)
        await tab.sees(thread, text, "complete")
    answers = tab.viewers[thread].messages[1::2]
    assert [*map(notices_in, answers)] == [["No caching.", "No tools."], ["No tools."]]


async def test_an_answer_says_that_older_messages_were_summarized(live, owner):
    live.model.context_tokens = 10_000
    thread, tab = await long_thread(live, owner)
    await live.do(prompt, thread, owner, LONG)
    for _slice in range(2):
        (await live.model.next_call(background=True)).answer("In short")
    (await live.model.next_call()).answer("Fine")
    await tab.sees(thread, "Fine", "complete")
    [notice] = notices_in(tab.viewers[thread].messages[-1])
    assert "summar" in notice


async def test_each_request_of_a_thread_starts_with_the_one_before(live, owner):
    """A provider's prompt cache hits only on an unchanged start."""
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    requests = []
    for text in ("One", "Two"):
        await live.do(prompt, thread, owner, "Plan it")
        step = await live.model.next_call()
        step.finish(calls=[call_to("update_plan", entries=[{"content": text, "status": "pending"}])])
        last = await live.model.next_call()
        last.answer(text)
        await tab.sees(thread, text, "complete")
        requests += [step.request, last.request]
    for earlier, later in pairwise(requests):
        assert (later.system, later.tools) == (earlier.system, earlier.tools)
        assert later.conversation[: len(earlier.conversation)] == earlier.conversation
