import asyncio

import pytest

from sessions_core.model import ModelError
from tests.support.stored import converse
from threads.actions.access import membership
from threads.actions.members import set_member
from threads.models import Role, Summary, Thread
from threads.refusals import ModelFailed
from threads.runtime.catching_up import CatchUp
from threads.usage.models import UsageRecord


@pytest.fixture
def viewer(thread, owner, ann):
    """Ann's place in a thread that has gone on without her."""
    set_member(thread, owner, ann.username, Role.VIEWER)
    converse(thread, owner, 1)
    return membership(thread, ann)


async def catching_up(live, member):
    work = await live.do(CatchUp.prepare, live.runtime, member, None)
    return asyncio.create_task(work.summarize()), await live.model.next_call(background=True)


async def test_a_viewers_summary_is_at_their_cost_and_leaves_the_thread_as_it_was(viewer, live, ann):
    task, call = await catching_up(live, viewer)
    call.answer("Greetings")
    assert await task == "Greetings"
    used = UsageRecord.objects.filter(kind="summary").values_list("user", flat=True)
    assert await live.do(list, used) == [ann.pk]
    assert (await live.do(Thread.objects.get)).seq == viewer.thread.seq
    assert not await live.do(Summary.objects.exists)


async def test_a_model_that_fails_says_why(viewer, live):
    task, call = await catching_up(live, viewer)
    call.fail(ModelError("unreachable", "No answer."))
    with pytest.raises(ModelFailed, match="No answer"):
        await task
