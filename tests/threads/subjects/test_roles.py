import pytest

from tests.support.stored import new_thread, share
from threads import public
from threads.models import Member, Thread
from threads.projects.actions import create_project, move_thread
from threads.refusals import Conflict
from threads.subjects.chores import CheckOpenThreads, check_batch, check_threads


def members(thread):
    return dict(Member.objects.filter(thread=thread).values_list("user__username", "role"))


def test_the_rule_decides_at_every_request(ticket, team, roles):
    with pytest.raises(public.NoAccess):
        public.thread_for(ticket, team.outsider.user)
    roles |= {"viewer": "viewer", "editor": public.Role.EDITOR}
    thread = public.thread_for(ticket, team.viewer.user)
    with pytest.raises(public.NoAccess):
        public.thread_for(ticket, team.outsider.user)
    with pytest.raises(public.Forbidden):
        public.prompt(thread.id, team.viewer.user, "Hi")
    path = f"threads/{thread.id}/"
    assert team.editor.send("GET", path).json()["role"] == "editor"
    roles["editor"] = "viewer"
    assert team.editor.send("GET", path).json()["role"] == "viewer"
    del roles["editor"]
    assert team.editor.send("GET", path).status_code == 404
    assert members(thread) == {"viewer": "viewer"}


def test_an_owner_cannot_share_past_the_rule(ticket, owner, ann, roles):
    roles["owner"] = "owner"
    thread = public.thread_for(ticket, owner)
    with pytest.raises(Conflict):
        share(thread.id, owner, ann)
    with pytest.raises(Conflict):
        move_thread(thread.id, owner, create_project(owner, name="Mine").project_id)


@pytest.mark.parametrize("asked_by", ["sweep", "obj", "user"])
def test_someone_who_never_comes_back_loses_the_thread_too(ticket, owner, roles, asked_by):
    roles["owner"] = "owner"
    thread = public.thread_for(ticket, owner)
    roles.clear()
    if asked_by == "sweep":
        check_batch(None)
    else:
        public.refresh_access(**{asked_by: {"obj": ticket, "user": owner}[asked_by]})
    assert members(thread) == {}


@pytest.mark.parametrize("answer", [True, "admin", ValueError()])
def test_a_broken_rule_admits_nobody_and_removes_nobody(ticket, owner, roles, answer, caplog):
    roles["owner"] = "owner"
    thread = public.thread_for(ticket, owner)
    roles["owner"] = answer
    with pytest.raises(ValueError):  # noqa: PT011
        public.prompt(thread.id, owner, "Hi")
    check_batch(None)
    assert "could not be checked" in caplog.text
    assert members(thread) == {"owner": "owner"}


def test_the_thread_outlives_its_owners_account_and_promotes_nobody(ticket, owner, ann, roles):
    roles |= {"owner": "owner", "ann": "viewer"}
    thread = public.thread_for(ticket, owner)
    public.thread_for(ticket, ann)
    owner.delete()
    assert members(thread) == {"ann": "viewer"}
    ann.delete()
    assert Thread.objects.existing().get() == thread


async def test_a_socket_opens_by_the_rule_and_closes_when_access_is_lost(live, ticket, owner, ann, roles):
    roles |= {"owner": "owner", "ann": "editor"}
    thread = str((await live.do(public.thread_for, ticket, owner)).id)
    tab = await live.tab(ann, thread)
    del roles["ann"]
    await CheckOpenThreads(live.runtime.lanes).step()
    await tab.until(lambda: tab.frames[-1]["type"] == "closed")
    assert tab.frames[-1]["reason"] == "forbidden"
    assert (await tab.ask("open", thread))["code"] == "not_found"


def test_only_threads_about_nothing_are_spared_further_checks(ticket, owner, roles):
    roles["owner"] = "owner"
    about, plain = public.thread_for(ticket, owner), new_thread(owner)
    child = Thread.objects.create(parent_id=about.id)
    assert check_threads([str(about.id), str(child.id), plain]) == {plain}
