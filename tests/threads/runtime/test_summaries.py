import asyncio

import pytest

from sessions_core.model import ModelError
from tests.support.stored import converse
from tests.support.viewer import look
from tests.threads.runtime.agent import call_to
from threads.actions import questions
from threads.actions.prompts import prompt
from threads.actions.threads import delete_thread
from threads.models import Message, Summary
from threads.refusals import Conflict, ModelFailed, NotFound


@pytest.fixture
def last(thread, owner):
    """The last message of one finished exchange."""
    converse(thread, owner, 1)
    return look(thread, owner).messages[-1]["id"]


async def summarizing(live, thread, owner):
    task = asyncio.create_task(live.runtime.summarize(thread, owner.pk))
    return task, await live.model.next_call(background=True)


@pytest.mark.parametrize("watched", [False, True])
@pytest.mark.parametrize("ending", ["success", "failure", "cancellation"])
async def test_a_summary_gives_back_its_own_lease_and_no_other(last, live, owner, thread, ending, watched):
    if watched:
        await live.tab(owner, thread)
    task, call = await summarizing(live, thread, owner)
    assert live.refs() == {thread: 1 + watched}
    if ending == "success":
        call.answer("Greetings")
        assert (await task).text == "Greetings"
    elif ending == "failure":
        call.fail(ModelError("unreachable", "No answer."))
        with pytest.raises(ModelFailed, match="No answer"):
            await task
    else:
        task.cancel()
    await call.closed()
    await live.refs_become({thread: 1} if watched else {})


async def test_overlapping_and_later_callers_share_one_model_call(last, live, owner, thread):
    first, call = await summarizing(live, thread, owner)
    second = asyncio.create_task(live.runtime.summarize(thread, owner.pk))
    call.answer("Greetings")
    assert await first == await second == await live.runtime.summarize(thread, owner.pk)
    assert live.model.calls == [call]


async def test_a_summary_is_labelled_with_what_it_read(last, live, owner, thread):
    task, call = await summarizing(live, thread, owner)
    await live.do(prompt, thread, owner, "Meanwhile")
    call.answer("Greetings")
    assert (await task).through == last


@pytest.mark.parametrize("refusal", [NotFound, Conflict])
async def test_a_summary_of_what_is_gone_is_dropped(last, live, owner, thread, refusal):
    task, call = await summarizing(live, thread, owner)
    if refusal is NotFound:
        await live.do(delete_thread, thread, owner)
    else:
        await live.do(Message.objects.filter(id=last).update, position=None)
    call.answer("Stale")
    with pytest.raises(refusal):
        await task
    assert not await live.do(Summary.objects.exists)


async def test_an_empty_thread_has_nothing_to_summarize(live, owner, thread):
    with pytest.raises(Conflict):
        await live.runtime.summarize(thread, owner.pk)


async def test_a_summary_covers_an_answer_that_waits_and_is_made_anew_once_that_goes_on(live, owner):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    viewer = tab.viewers[thread]
    (await live.answering(tab, thread, "I found two.")).finish(calls=[call_to("ask_user", question="Which?")])
    await tab.until(lambda: viewer.fields["question"])
    task, call = await summarizing(live, thread, owner)
    assert "I found two." in call.request.conversation[0].text
    call.answer("Waiting")
    await task

    await live.do(questions.answer, thread, owner, viewer.fields["question"]["id"], "The first")
    (await live.model.next_call()).answer("Taken.")
    await tab.sees_idle(thread)
    task, call = await summarizing(live, thread, owner)
    call.answer("Settled")
    assert (await task).text == "Settled"


async def test_a_mention_that_cannot_be_summarized_costs_only_itself(last, live, owner, thread):
    here = await live.thread(owner)
    tab = await live.tab(owner, here)
    await live.do(prompt, here, owner, "See this", mentions=[thread])
    (await live.model.next_call(background=True)).fail(ModelError("down", "The model is down."))
    (await live.model.next_call()).answer("Without it")
    await tab.sees(here, "Without it", "complete")
    assert "The model is down." in tab.viewers[here].messages[-1]["parts"][0]["text"]

    await live.do(prompt, here, owner, "Next")
    (await live.model.next_call()).answer("Fine")
    await tab.sees(here, "Fine", "complete")
