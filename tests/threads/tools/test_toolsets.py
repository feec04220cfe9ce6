from dataclasses import replace

import pytest

from sessions_core.tools import functions, tool
from tests.support.stored import share
from tests.threads.runtime.agent import call_to, configure, results_in
from threads.actions import questions
from threads.actions.approvals import take_back
from threads.actions.members import set_member
from threads.actions.prompts import cancel, prompt
from threads.models import Agent, Role, Thread, Turn
from threads.projects.actions import create_project, move_thread
from threads.projects.members import set_project_member
from threads.runtime.toolsets import report_problems
from threads.tools.models import McpTool
from threads.tools.toolsets import mcp_tools


async def test_a_sites_tool_wins_over_a_built_in_one_with_a_warning(live, owner, mail, caplog):
    @tool
    def read_thread() -> str:
        return "Ours"

    await live.do(report_problems)
    assert "read_thread takes the place of the built-in one" in caplog.text
    thread = await live.thread(owner)
    (await live.answering(await live.tab(owner, thread), thread)).finish(calls=[call_to("read_thread")])
    assert results_in(await live.model.next_call()) == ["Ours"]


async def test_a_turn_that_cannot_be_prepared_fails_once_with_the_cause(live, owner, settings):
    settings.AGENTSITE_TOOL_MODULES = ["no_such_tools"]
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    await live.do(prompt, thread, owner, "Hi")
    await tab.sees(thread, "", "failed")
    assert "no_such_tools raised ModuleNotFoundError" in tab.viewers[thread].messages[-1]["error"]["detail"]
    assert await live.do(Turn.objects.count) == 1


@pytest.mark.parametrize("how", ["taken back", "changed"])
async def test_an_approval_for_always_shows_and_ends(live, owner, mail, how):
    await live.do(configure, tools={"send_mail": "confirm"})
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    viewer = tab.viewers[thread]
    (await live.answering(tab, thread)).finish(calls=[call_to("send_mail", to="a")])
    await tab.until(lambda: viewer.fields["question"])
    await live.do(questions.answer, thread, owner, viewer.fields["question"]["id"], "always")
    (await live.model.next_call()).finish()
    await tab.sees_idle(thread)
    assert viewer.fields["allowed_tools"] == ["send_mail"]

    if how == "taken back":
        await live.do(take_back, thread, owner, "send_mail")
    else:
        old = functions._tools["send_mail"]
        functions._tools["send_mail"] = replace(old, spec=replace(old.spec, parameters={"type": "object"}))
    (await live.answering(tab, thread, "Again")).finish(calls=[call_to("send_mail", to="b")])
    await tab.until(lambda: viewer.fields["question"])
    assert (viewer.fields["allowed_tools"], mail.sent) == ([], ["a"])


def test_a_projects_viewers_and_their_guests_get_none_of_its_tools(thread, owner, ann):
    project, agent = create_project(ann, "Ops").project, Agent.objects.get_or_create(name="default")[0]
    for holder, name in ((agent, "wiki"), (project, "deploy")):
        server = holder.mcp_servers.create(name=name)
        McpTool.objects.create(server=server, name="run", parameters={})
    set_project_member(project.id, ann, "owner", Role.EDITOR)
    move_thread(thread, owner, project.id)
    guest = type(ann).objects.create(username="guest")
    share(thread, owner, guest)
    child = Thread.objects.create(parent_id=thread, project=project)

    def servers(person):
        prompt(thread, person, "Go")
        Turn.objects.update_or_create(thread=child, defaults={"user": person, "number": 0, "status": "ready"})
        here, below = (
            [each.spec.name.partition("_")[0] for each in mcp_tools(agent, Thread.objects.get(id=id))]
            for id in (thread, child.id)
        )
        cancel(thread, person)
        assert here == below
        return here

    assert servers(owner) == servers(guest) == ["wiki", "deploy"]
    set_project_member(project.id, ann, "owner", Role.VIEWER)
    assert servers(owner) == servers(guest) == ["wiki"]
    assert servers(ann) == ["wiki", "deploy"]
    set_member(thread, owner, ann.username, Role.OWNER)
    assert servers(owner) == servers(guest) == ["wiki"]
