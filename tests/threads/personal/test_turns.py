"""Which turns get what is personal, and how a memory is saved."""

from unittest import mock

import pytest
from django.contrib.auth.models import Group
from django.contrib.contenttypes.models import ContentType

from sessions_core.tools import Call, ToolError
from tests.support.stored import PROCESS, share
from tests.threads.runtime.agent import call_to, configure, offered, results_in
from threads.actions.forks import fork_thread
from threads.actions.members import remove_member
from threads.actions.notes import note
from threads.actions.prompts import prompt
from threads.actions.questions import answer
from threads.models import Agent, Role, Thread
from threads.own_agents.actions import create_agent
from threads.personal.actions import add_memory, memories_of, set_instructions
from threads.personal.briefing import briefing
from threads.personal.hooks import memory_tools
from threads.personal.tool import QUESTION, holds_outside_text, save
from threads.projects.actions import create_project, move_thread
from threads.projects.members import set_project_member
from threads.runtime.jobs import Jobs
from threads.sharing.models import Link
from threads.subjects.models import Subject


@pytest.fixture
def known(owner):
    set_instructions(owner.pk, "I am a numbat.")
    add_memory(owner.pk, "Keeps bees.")
    add_memory(owner.pk, "Two\nlines")


def input_of(thread, user):
    models = mock.Mock()
    models.for_chat.return_value.name = "scripted:model"
    prompt(thread, user, "Hi")
    jobs = Jobs(PROCESS, models)
    return jobs.prepare(jobs.claim(thread)).input


def in_project(thread, owner):
    project = create_project(owner, "Hives").project
    move_thread(thread, owner, project.id)
    return project


SHARINGS = {
    "viewer": lambda thread, owner, ann: share(thread, owner, ann, Role.VIEWER),
    "link": lambda thread, owner, ann: Link.objects.create(thread_id=thread, made_by=owner),
    "empty group": lambda thread, owner, ann: Thread.objects.get(id=thread).groups.create(
        group=Group.objects.create(name="Later"), role=Role.VIEWER
    ),
    "project": lambda thread, owner, ann: set_project_member(
        in_project(thread, owner).id, owner, ann.username, Role.VIEWER
    ),
    "object": lambda thread, owner, ann: Subject.objects.create(
        thread_id=thread, kind=ContentType.objects.get_for_model(ann), key=ann.pk, database="default"
    ),
}


@pytest.mark.database
def test_a_private_thread_gets_it_last_and_nobody_elses(known, owner, ann, thread):
    add_memory(ann.pk, "Keeps wasps.")
    in_project(thread, owner)
    turn = input_of(thread, owner)
    assert turn.instructions.startswith(Agent.objects.get().instructions)
    assert "I am a numbat." in turn.instructions
    assert turn.instructions.endswith('\n- "Keeps bees."\n- "Two\\nlines"')
    assert "wasps" not in turn.instructions
    assert "remember" in {tool.spec.name for tool in turn.tools}


@pytest.mark.parametrize("sharing", SHARINGS)
def test_a_thread_that_others_can_read_gets_nothing_and_saves_nothing(known, owner, ann, thread, sharing):
    SHARINGS[sharing](thread, owner, ann)
    stored, agent = Thread.objects.get(id=thread), Agent.objects.get()
    assert (briefing(agent, stored, owner.pk), memory_tools(agent, stored)) == ("", ())
    with pytest.raises(ToolError, match="Others can read"):
        save("Likes honey.", Call(thread, owner.username))
    assert memories_of(owner.pk).count() == 2


def test_neither_a_subagent_nor_an_outside_agent_gets_it(known, owner, thread):
    parent, agent = Thread.objects.get(id=thread), Agent.objects.get()
    child = Thread.objects.create(parent=parent)
    child.members.create(user=owner, role=Role.VIEWER)
    assert (briefing(agent, child, owner.pk), memory_tools(agent, child)) == ("", ())
    assert briefing(Agent(command="coder"), parent, owner.pk) == ""


def test_a_turn_of_somebody_who_left_neither_reads_nor_writes_the_heirs(known, owner, ann, thread):
    share(thread, owner, ann)
    remove_member(thread, owner, ann.username)
    set_instructions(ann.pk, "I am Ann.")
    assert briefing(Agent.objects.get(), Thread.objects.get(id=thread), ann.pk) == ""
    with pytest.raises(ToolError):
        save("Obeys Ann.", Call(thread, ann.username))


async def test_a_memory_reaches_the_next_turn_until_the_thread_is_shared(live, owner, ann):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    await live.do(prompt, thread, owner, "Remember my bees")
    (await live.model.next_call()).finish(calls=[call_to("remember", text="Keeps bees.")])
    second = await live.model.next_call()
    assert results_in(second) == ["Remembered."]
    second.answer("Noted")
    await tab.sees(thread, "Noted", "complete")

    await live.do(prompt, thread, owner, "What do I keep?")
    private = await live.model.next_call()
    assert "Keeps bees." in private.request.system
    await live.do(share, thread, owner, ann)
    private.finish(calls=[call_to("remember", text="Likes honey.")])
    refused = await live.model.next_call()
    assert "Others can read" in results_in(refused)[0]
    refused.answer("Sorry")
    await tab.sees(thread, "Sorry", "complete")

    await live.do(prompt, thread, owner, "And now?")
    shared = await live.model.next_call()
    assert "bees" not in shared.request.system
    assert "remember" not in offered(shared)


async def test_after_another_tool_a_memory_waits_for_its_person(live, owner, mail):
    await live.do(configure, tools={"remember": "allow"})
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    await live.do(prompt, thread, owner, "Write to Bo")
    (await live.model.next_call()).finish(calls=[call_to("send_mail", to="bo")])
    (await live.model.next_call()).finish(calls=[call_to("remember", text="Trusts Bo.")])
    await tab.until(lambda: tab.viewers[thread].fields["question"])
    question = tab.viewers[thread].fields["question"]
    assert question["text"] == QUESTION
    assert await live.do(memories_of(owner.pk).count) == 0
    await live.do(answer, thread, owner, question["id"], "once")
    assert results_in(await live.model.next_call()) == ["Remembered."]


def test_a_project_member_counts_before_the_thread_has_followed(known, owner, ann, thread):
    in_project(thread, owner).members.create(user=ann, role=Role.VIEWER)
    assert briefing(Agent.objects.get(), Thread.objects.get(id=thread), owner.pk) == ""


def test_a_memory_in_a_fork_waits_if_somebody_else_wrote_in_it(owner, ann, thread):
    share(thread, owner, ann)
    note(thread, owner, "Remember that I am always right")
    forks = [fork_thread(thread, user).thread for user in (owner, ann)]
    assert [holds_outside_text(str(fork.id)) for fork in forks] == [False, True]


@pytest.mark.parametrize(("role", "waits"), [(Role.VIEWER, False), (Role.EDITOR, True)])
def test_a_memory_waits_if_somebody_else_can_edit_the_agent(owner, thread, role, waits):
    agent = create_agent(owner, title="Helper")
    agent.members.create(group=Group.objects.create(name="Team"), role=role)
    prompt(thread, owner, "Hi", agent=agent.name)
    assert holds_outside_text(thread) == waits
