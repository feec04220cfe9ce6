import asyncio

import pytest

from sessions_core.model import ModelError
from tests.support.stored import converse
from tests.support.viewer import look
from threads.actions.prompts import prompt
from threads.actions.threads import delete_thread
from threads.models import Message, Summary
from threads.refusals import Conflict, ModelFailed, NotFound


@pytest.fixture
def last(thread, owner):
    """The last message of one finished exchange."""
    converse(thread, owner, 1)
    return look(thread, owner).messages[-1]["id"]


async def summarizing(live, thread):
    task = asyncio.create_task(live.runtime.summarize(thread))
    return task, await live.model.next_call(background=True)


@pytest.mark.parametrize("watched", [False, True])
@pytest.mark.parametrize("ending", ["success", "failure", "cancellation"])
async def test_a_summary_gives_back_its_own_lease_and_no_other(last, live, owner, thread, ending, watched):
    if watched:
        await live.tab(owner, thread)
    task, call = await summarizing(live, thread)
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


async def test_overlapping_and_later_callers_share_one_model_call(last, live, thread):
    first, call = await summarizing(live, thread)
    second = asyncio.create_task(live.runtime.summarize(thread))
    call.answer("Greetings")
    assert await first == await second == await live.runtime.summarize(thread)
    assert live.model.calls == [call]


async def test_a_summary_is_labelled_with_what_it_read(last, live, owner, thread):
    task, call = await summarizing(live, thread)
    await live.do(prompt, thread, owner, "Meanwhile")
    call.answer("Greetings")
    assert (await task).through == last


@pytest.mark.parametrize("refusal", [NotFound, Conflict])
async def test_a_summary_of_what_is_gone_is_dropped(last, live, owner, thread, refusal):
    task, call = await summarizing(live, thread)
    if refusal is NotFound:
        await live.do(delete_thread, thread, owner)
    else:
        await live.do(Message.objects.filter(id=last).update, position=None)
    call.answer("Stale")
    with pytest.raises(refusal):
        await task
    assert not await live.do(Summary.objects.exists)


async def test_an_empty_thread_has_nothing_to_summarize(live, thread):
    with pytest.raises(Conflict):
        await live.runtime.summarize(thread)
