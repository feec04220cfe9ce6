import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from sessions_core.ports import Superseded
from tests.support.stored import Running, answering, converse, new_thread, share
from tests.support.viewer import look, unchanged, watching
from threads.actions import steps, turns
from threads.actions.branches import regenerate, switch_branch
from threads.actions.prompts import IfBusy, prompt
from threads.actions.summaries import compact_thread, store_summary
from threads.log.change import changing
from threads.log.deltas import Refused
from threads.models import Agent, Message, Thread, Turn
from threads.refusals import Busy, Invalid, NotFound


def branch(thread):
    return list(Message.objects.filter(thread=thread).branch())


def texts(thread):
    return [message.text for message in branch(thread)]


def versions(thread, user):
    return [(message["version"], message["versions"]) for message in look(thread, user).messages]


def answer(thread, text, plan=None):
    running = Running(thread)
    running.say(text)
    if plan:
        with turns.claimed(running.claim) as change:
            steps.set_plan(change, plan)
    running.finish()


def test_an_edit_stops_the_turn_and_keeps_its_text_on_the_old_branch(thread, owner):
    converse(thread, owner, 1)
    running = answering(thread, owner)
    old = branch(thread)[2]
    with watching(thread, owner) as viewer:
        prompt(thread, owner, "Better", replaces=old.id)
    assert [frame["type"] for frame in viewer.frames] == ["snapshot"]
    assert texts(thread) == ["Hi", "Hello", "Better", ""]
    assert versions(thread, owner) == [(1, 1), (1, 1), (2, 2), (1, 1)]
    assert running.say("late") == Refused.STALE
    with pytest.raises(Superseded):
        running.finish()
    switch_branch(thread, owner, old.id)
    assert look(thread, owner).said[2:] == [("Hi", "complete"), ("So far", "cancelled")]
    assert look(thread, owner).fields["status"] == "idle"


def test_roots_are_versions_of_each_other_but_not_of_queued_prompts_or_other_threads(thread, owner):
    other = new_thread(owner)
    converse(other, owner, 1)
    answering(thread, owner)
    prompt(thread, owner, "Waiting")
    root = branch(thread)[0]
    prompt(thread, owner, "Second", replaces=root.id)
    prompt(thread, owner, "Third", replaces=root.id)
    assert versions(thread, owner) == [(3, 3), (1, 1), (1, 1)]
    assert versions(other, owner) == [(1, 1), (1, 1)]
    with watching(thread, owner):
        switch_branch(thread, owner, root.id, version=2)
    assert texts(thread) == ["Second", "", "Waiting", ""]
    assert versions(thread, owner)[0] == (2, 3)


def test_a_repeated_edit_makes_one_version(thread, owner):
    converse(thread, owner, 1)
    edit = {"replaces": branch(thread)[0].id, "client_id": "once"}
    first = prompt(thread, owner, "Better", **edit)
    with unchanged(thread, owner):
        assert prompt(thread, owner, "Better", **edit).message == first.message


def test_an_edit_of_a_prompt_that_left_the_branch_brings_its_history_back(thread, owner):
    converse(thread, owner, 2)
    root, _, second, _ = branch(thread)
    prompt(thread, owner, "Elsewhere", replaces=root.id)
    prompt(thread, owner, "Back", replaces=second.id)
    assert texts(thread) == ["Hi", "Hello", "Back", ""]
    assert [message.position for message in branch(thread)] == [0, 1, 2, 3]


def test_a_switch_goes_down_to_the_newest_leaf(thread, owner):
    converse(thread, owner, 2)
    root, *_, last = branch(thread)
    regenerate(thread, owner, last.id)
    answer(thread, "Newer")
    prompt(thread, owner, "Elsewhere", replaces=root.id)
    switch_branch(thread, owner, root.id)
    assert texts(thread) == ["Hi", "Hello", "Hi", "Newer"]
    switch_branch(thread, owner, last.id)
    assert texts(thread) == ["Hi", "Hello", "Hi", "Hello"]


def test_a_switch_to_what_is_shown_leaves_the_turn_running(thread, owner):
    answering(thread, owner)
    queued = prompt(thread, owner, "Waiting").message
    with unchanged(thread, owner):
        switch_branch(thread, owner, branch(thread)[0].id)
        switch_branch(thread, owner, queued.id)


def test_a_refused_change_of_branch_leaves_the_turn_running(thread, owner):
    other = new_thread(owner)
    foreign = prompt(other, owner, "Elsewhere").message
    answering(thread, owner)
    queued = prompt(thread, owner, "Waiting").message
    asked, answered = branch(thread)
    refusals = [
        (Invalid, lambda: prompt(thread, owner, "x", replaces=answered.id)),
        (Invalid, lambda: prompt(thread, owner, "x", replaces=queued.id)),
        (Invalid, lambda: prompt(thread, owner, " ", replaces=asked.id)),
        (Busy, lambda: prompt(thread, owner, "x", replaces=asked.id, if_busy=IfBusy.REJECT)),
        (NotFound, lambda: prompt(thread, owner, "x", replaces=foreign.id)),
        (NotFound, lambda: prompt(thread, owner, "x", replaces="")),
        (NotFound, lambda: switch_branch(thread, owner, foreign.id)),
        (NotFound, lambda: switch_branch(thread, owner, asked.id, version=10**30)),
        (Invalid, lambda: regenerate(thread, owner, asked.id)),
        (Invalid, lambda: regenerate(thread, owner, answered.id, agent="missing")),
    ]
    for refusal, attempt in refusals:
        with unchanged(thread, owner), pytest.raises(refusal):
            attempt()


def test_the_plan_and_the_compaction_follow_the_branch(thread, owner):
    early, late = [{"content": "Early", "status": "pending"}], [{"content": "Late", "status": "pending"}]
    for plan in (early, late, None):
        prompt(thread, owner, "Hi")
        answer(thread, "Hello", plan)
    old = branch(thread)
    compact_thread(thread, old[1].id, "Short.", "model")
    compact_thread(thread, old[3].id, "Long.", "model")
    store_summary(thread, old[5].id, "Asked for by a person.", "model")

    def state():
        stored = Thread.objects.get()
        return stored.plan, stored.compaction and stored.compaction["text"]

    prompt(thread, owner, "Middle", replaces=old[2].id)
    assert state() == (early, "Short.")
    prompt(thread, owner, "Root", replaces=old[0].id)
    assert state() == ([], None)
    switch_branch(thread, owner, old[5].id)
    assert state() == (late, "Long.")


def test_another_agent_answers_one_turn_with_its_continuation(thread, owner, ann):
    Agent.objects.create(name="other")
    share(thread, owner, ann)
    converse(thread, owner, 1)
    regenerate(thread, owner, branch(thread)[1].id, agent="other")
    prompt(thread, ann, "Next")
    with changing(thread) as change:
        turns.interrupt_turn(change)
    assert Turn.objects.active().get().agent == "other"
    answer(thread, "Other")
    assert (Turn.objects.active().get().agent, Thread.objects.get().agent) == ("default", "default")


def test_a_long_branch_is_switched_in_as_many_queries_as_a_short_one(owner):
    counts = []
    for length in (4, 3000):
        thread, chain = new_thread(owner), []
        for position in range(length):
            fields = {"role": ("user", "assistant")[position % 2], "status": "complete", "position": position}
            chain.append(Message(thread_id=thread, parent_id=chain[-1].id if chain else None, **fields))
        Message.objects.bulk_create(chain)
        prompt(thread, owner, "Elsewhere", replaces=chain[0].id)
        with CaptureQueriesContext(connection) as queries:
            switch_branch(thread, owner, chain[0].id)
        counts.append(len(queries))
        assert [(m.id, m.position) for m in branch(thread)] == [(m.id, m.position) for m in chain]
    assert counts[0] == counts[1]
