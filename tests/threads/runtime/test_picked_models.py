"""A picked model answers on every path, and only while it is on offer. Two can answer side by side."""

import pytest

from sessions_core.ports import Failure, Outcome
from tests.support.stored import PROCESS, Running
from tests.support.viewer import watching
from tests.threads.runtime.agent import call_to, configure, offered
from threads.actions import turns
from threads.actions.branches import continue_answer, retry, switch_branch
from threads.actions.notes import note
from threads.actions.prompts import IfBusy, cancel, prompt
from threads.actions.runs import permit_turn
from threads.actions.threads import set_model
from threads.log.replies import read_reply
from threads.models import Message, Thread, Turn
from threads.refusals import Invalid

A, B = "openai:a", "openai:b"


@pytest.fixture(autouse=True)
def on_offer(settings):
    settings.AGENTSITE_MODEL, settings.AGENTSITE_MODELS = "openai:plain", [A, B]


@pytest.fixture
def asked(live):
    """The models that the runtime asks the catalog for."""
    names = []

    def for_chat(agent):
        names.append(agent.model)
        return live.model

    live.runtime.models.for_chat = for_chat
    return names


def active():
    return Turn.objects.active().get()


def comparison():
    return Thread.objects.get().comparison


def branch():
    return [message.text for message in Message.objects.branch()]


def answer(thread, text):
    (running := Running(thread)).say(text)
    running.finish()
    return running.message_id


def test_a_pick_outlives_a_take_over_a_retry_and_a_continue_until_the_thread_gets_another(thread, owner):
    prompt(thread, owner, "Hi", model=A)
    turns.take_over(thread, Running(thread).claim.turn_id, PROCESS)
    assert active().picked_model == A
    Running(thread).finish(Outcome("error", Failure("down", "Down.")))
    assert retry(thread, owner).picked_model == A
    Running(thread).finish(Outcome("max_tokens"))
    assert continue_answer(thread, owner).picked_model == A
    Running(thread).finish(Outcome("error", Failure("down", "Down.")))
    set_model(thread, owner, B)
    assert retry(thread, owner).picked_model == B


def test_a_picked_model_does_not_get_the_window_of_the_agents_own(thread, owner):
    configure(context_tokens=1000)
    prompt(thread, owner, "Hi", model=A)
    agent = permit_turn(Thread.objects.get(), active())
    assert (agent.model, agent.context_tokens) == (A, None)


async def test_a_subagent_gets_its_parents_model_and_a_steer_its_own(live, asked, owner):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    await tab.ask("prompt", thread, text="Hi", model=A)
    (await live.model.next_call()).finish(calls=[call_to("spawn_agent", task="Look")])
    child = await live.model.next_call()
    await tab.ask("prompt", thread, text="Turn left", model=B, if_busy="steer")
    child.finish()
    await live.model.next_call()
    assert asked == [A, A, B]


async def test_a_model_that_is_withdrawn_answers_no_queued_prompt_and_no_summary(live, owner, settings):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    first = await live.answering(tab, thread)
    await live.do(set_model, thread, owner, A)
    await live.do(prompt, thread, owner, "Later")
    settings.AGENTSITE_MODELS = []
    first.finish()
    await tab.sees(thread, "", "failed")
    with pytest.raises(Invalid, match=A):
        await live.runtime.summarize(thread, owner.pk)
    assert len(live.model.calls) == 1


async def test_compared_models_get_the_same_prompt_and_no_tool_with_an_effect(live, asked, mail, owner):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    await tab.ask("prompt", thread, text="Hi", model=A, compare_with=B)
    first = await live.model.next_call()
    await live.do(prompt, thread, owner, "Turn left", model=A, compare_with=B, if_busy=IfBusy.STEER)
    first.finish(calls=[call_to("send_mail", to="ann")])
    (await live.model.next_call()).finish()
    second = await live.model.next_call()
    assert (asked, mail.sent) == ([A, B], [])
    assert second.request.conversation == first.request.conversation
    assert "search_threads" in offered(second) == offered(first)
    assert not {"send_mail", "spawn_agent", "ask_user"} & offered(second)


@pytest.mark.parametrize(("kept", "text"), [(0, "First"), (1, "Second")])
def test_either_of_two_answers_is_kept_and_the_other_stays_a_version(thread, owner, kept, text):
    with watching(thread, owner):
        prompt(thread, owner, "Hi", compare_with=B)
        answers = [answer(thread, "First"), answer(thread, "Second")]
        assert comparison() == {"models": ["openai:plain", B], "answers": answers}
        note(thread, owner, "Which?")
        switch_branch(thread, owner, answers[kept])
    assert (branch(), comparison(), Turn.objects.active().count()) == (["Hi", text, "Which?"], None, 0)
    assert Message.objects.get(id=answers[1 - kept]).versions == 2


def test_a_comparison_outlives_crashes_and_a_failure_and_goes_ahead_of_the_queue(thread, owner):
    prompt(thread, owner, "Hi", model=A, compare_with=B)
    prompt(thread, owner, "Next")
    for model, outcome in ((A, Outcome("error", Failure("down", "Down."))), (B, None)):
        turns.take_over(thread, Running(thread).claim.turn_id, PROCESS)
        assert (active().picked_model, comparison()["models"]) == (model, [A, B])
        Running(thread).finish(outcome)
    assert (active().picked_model, comparison()) == (None, None)


def test_the_reply_to_a_compared_prompt_is_the_first_answer(thread, owner):
    accepted = prompt(thread, owner, "Hi", model=A, compare_with=B)
    answer(thread, "First")
    Running(thread).say("Second")
    reply = read_reply(accepted.message.id)
    assert (reply.text, reply.reason) == ("First", "end_turn")


def test_a_stop_during_the_first_answer_spares_the_second(thread, owner):
    prompt(thread, owner, "Hi", model=A, compare_with=B)
    cancel(thread, owner)
    prompt(thread, owner, "Next")
    answer(thread, "Plain")
    assert (Turn.objects.count(), comparison()) == (2, None)
