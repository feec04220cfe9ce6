import asyncio
import re
from datetime import timedelta
from functools import partial
from html import unescape
from unittest import mock

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.core import serializers
from django.db import connections
from django.test import Client
from django.urls import include, path, reverse
from django.utils import timezone
from mcp.shared.auth import OAuthClientInformationFull

from agentsite.accounts.models import User
from sessions_core.tools import ToolError
from sessions_core.tools.mcp import discover
from tests.support.oauth_server import Tracker
from tests.threads.runtime.agent import call_to, results_in
from threads.actions import questions
from threads.actions.prompts import prompt
from threads.inbox.models import InboxItem
from threads.models import Agent, Member, Role, Thread
from threads.models.secrets import Secret
from threads.refusals import Forbidden
from threads.tools.models import McpServer, McpSignIn, McpSignInStep
from threads.tools.oauth import Account, SignInNeeded
from threads.tools.sign_ins import page_url, resume_one
from threads.tools.token_store import MOST_STEPS, TokenStore, prune_steps

PAGE, API = "/sign-ins/tracker/", "/api/v1/sign-ins/"
ADD = reverse("admin:threads_mcpserver_add")

urlpatterns = [path("desk/ai/", include("threads.urls"))]


@pytest.fixture(scope="module")
def running():
    with Tracker() as tracker:
        yield tracker


@pytest.fixture
def tracker(running, settings):
    settings.AGENTSITE_URL = "http://127.0.0.1:8000"
    running.issuer.__init__()
    running.calls.clear()
    running.required[:] = ["read"]
    return running


@pytest.fixture
def server(tracker, owner):
    server = McpServer.objects.create(name="tracker", url=Secret.of(tracker.url), signs_in=True)
    server.tools.create(name="whoami", parameters={"type": "object"}, policy="allow")
    Agent.objects.get_or_create(name="default")[0].mcp_servers.add(server)
    return server


@pytest.fixture
def bob(db):
    return User.objects.create(username="bob")


def browser_of(user):
    browser = Client()
    browser.force_login(user)
    return browser


def begin(browser, page=PAGE):
    return unescape(re.search(r'href="([^"]+)" rel="noreferrer"', browser.get(page).text)[1])


def sign_in(tracker, user, who, page=PAGE):
    browser = browser_of(user)
    landed = browser.get(tracker.consent(begin(browser, page), who))
    assert "You are signed in" in landed.text
    return landed


@sync_to_async
def sign_in_meanwhile(tracker, user, who):
    try:
        sign_in(tracker, user, who)
    finally:
        connections.close_all()


def list_tools(server, user):
    return Account(TokenStore(server, user.pk)).attempt(partial(discover, seconds=30))


def works(server, user):
    async def attempt():
        return await list_tools(server, user)

    try:
        return bool(async_to_sync(attempt)())
    except SignInNeeded:
        return False


async def calling(live, thread, user, **arguments):
    await live.do(prompt, thread, user, "Who am I?")
    (await live.model.next_call()).finish(calls=[call_to("tracker__whoami", **arguments)])


async def result(live, tab, thread):
    call = await live.model.next_call()
    call.answer(text := f"Done {id(call)}")
    await tab.sees(thread, text, "complete")
    return results_in(call)[0]


async def question(tab, thread):
    await tab.until(lambda: tab.viewers[thread].fields["question"])
    return tab.viewers[thread].fields["question"]


async def test_each_member_waits_for_their_own_sign_in_and_calls_as_themself(
    live, tracker, server, owner, bob
):
    thread = await live.thread(owner)
    await live.do(Member.objects.create, thread_id=thread, user=bob, role=Role.EDITOR)
    tab = await live.tab(owner, thread)
    for user, other, who in [(owner, bob, "alice"), (bob, owner, "robert")]:
        await calling(live, thread, user)
        asked = await question(tab, thread)
        assert (asked["person"], asked["url"]) == (user.username, f"http://127.0.0.1:8000{PAGE}")
        items = InboxItem.objects.filter(kind="question").values_list("user_id", flat=True)
        assert await live.do(list, items) == [user.pk]
        with pytest.raises(Forbidden):
            await live.do(questions.answer, thread, other, asked["id"], "Not now")
        assert not await live.do(resume_one)
        await sign_in_meanwhile(tracker, user, who)
        assert await live.do(resume_one)
        assert await result(live, tab, thread) == who

    await calling(live, thread, owner, leak=True)
    assert (await result(live, tab, thread)).startswith("[hidden] [hidden]")
    tracker.issuer.access.clear()
    await calling(live, thread, owner)
    assert await result(live, tab, thread) == "alice"
    assert (tracker.calls, tracker.issuer.refreshes) == (["alice", "robert", "alice", "alice"], 1)


async def test_a_sign_in_can_be_declined_and_a_wait_ends_with_its_server(live, tracker, server, owner):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    await calling(live, thread, owner)
    await live.do(questions.answer, thread, owner, (await question(tab, thread))["id"], "Not now")
    assert "did not run" in await result(live, tab, thread)
    await calling(live, thread, owner)
    await question(tab, thread)
    await live.do(server.delete)
    await live.do(resume_one)
    assert "No tool named" in await result(live, tab, thread)
    assert tracker.calls == []


async def test_a_subagent_calls_as_the_person_who_asked_and_never_waits(live, tracker, server, owner):
    thread = await live.thread(owner)
    await live.do(prompt, thread, owner, "Delegate")
    (await live.model.next_call()).finish(calls=[call_to("spawn_agent", task="Ask")])
    (await live.model.next_call()).finish(calls=[call_to("tracker__whoami")])
    child = await live.model.next_call()
    assert "needs to sign in" in results_in(child)[0]
    assert not await live.do(Thread.objects.filter(status="waiting").exists)
    await sign_in_meanwhile(tracker, owner, "alice")
    child.finish(calls=[call_to("tracker__whoami")])
    assert results_in(await live.model.next_call()) == ["alice"]


def test_two_workers_that_find_a_token_refused_refresh_it_once(tracker, server, owner):
    sign_in(tracker, owner, "alice")
    tracker.issuer.access.clear()

    async def race():
        both_read, tokens = asyncio.Barrier(2), []

        async def request(spec):
            tokens.append(spec.bearer.token)
            await both_read.wait()
            return await discover(spec, 30)

        # Each has its own `OAuthApp`, so they share nothing but the database.
        await asyncio.gather(*(Account(TokenStore(server, owner.pk)).attempt(request) for _ in range(2)))
        return tokens

    assert len(set(async_to_sync(race)())) == 2
    assert tracker.issuer.refreshes == 1


def test_a_refused_refresh_and_a_missing_scope_each_ask_for_a_new_sign_in(tracker, server, owner):
    sign_in(tracker, owner, "alice")
    tracker.issuer.access.clear()
    tracker.issuer.refresh.clear()
    assert not works(server, owner)
    assert browser_of(owner).get(API).json()["results"][0]["needed"]
    sign_in(tracker, owner, "alice")
    assert works(server, owner)
    tracker.required[:] = ["read", "write"]
    assert not works(server, owner)
    sign_in(tracker, owner, "alice")
    assert works(server, owner)


def test_an_issuer_that_is_down_fails_the_call_and_the_sign_in_stays(tracker, server, owner, monkeypatch):
    sign_in(tracker, owner, "alice")
    tracker.issuer.access.clear()
    monkeypatch.setattr(tracker.issuer, "load_refresh_token", mock.AsyncMock(side_effect=OSError))
    with pytest.raises(ToolError, match="HTTP 500"):
        works(server, owner)
    assert [(bool(row.tokens), row.wanted) for row in McpSignIn.objects.all()] == [(True, False)]


def test_a_sign_in_that_is_made_just_before_a_turn_asks_for_it_is_not_waited_for(tracker, server, owner):
    sign_in(tracker, owner, "alice")
    TokenStore(server, owner.pk).want(None, refused=None)
    assert not McpSignIn.objects.get().wanted


def test_only_the_session_that_began_a_sign_in_can_finish_it(tracker, server, owner, bob):
    mine = browser_of(owner)
    callback = tracker.consent(begin(mine), "alice")
    assert Client().get(callback).status_code == 302
    for other in (browser_of(bob), browser_of(owner)):
        assert "another browser or by someone else" in other.get(callback).text
    assert mine.get(callback.partition("?")[0]).status_code == 400
    assert not McpSignIn.objects.exists()
    assert [mine.get(callback).status_code for _reload in range(2)] == [200, 200]
    assert "Access was not granted" in mine.get(tracker.consent(begin(mine), "")).text
    assert works(server, owner)


def test_a_person_sees_and_ends_only_their_own_sign_ins(tracker, server, owner, bob):
    sign_in(tracker, owner, "alice")
    mine, his = browser_of(owner), browser_of(bob)
    dump = serializers.serialize("json", [*McpSignIn.objects.all(), *McpSignInStep.objects.all()])
    assert not [token for token in (*tracker.issuer.access, *tracker.issuer.refresh) if token in dump]
    assert his.get(API).json()["results"][0]["signed_in_at"] is None
    assert his.delete(f"{API}tracker/").json() == {"revoked": False}
    assert mine.get(API).json()["results"][0]["signed_in_at"]
    assert mine.delete(f"{API}tracker/").json() == {"revoked": True}
    assert (tracker.issuer.refresh, McpSignIn.objects.count(), McpSignInStep.objects.count()) == ({}, 0, 0)
    server.agents.clear()
    assert (mine.get(API).json(), mine.get(PAGE).status_code) == ({"results": []}, 404)


@pytest.mark.parametrize("end", ["account", "server", "address"])
def test_tokens_go_with_the_account_the_server_and_its_address(tracker, server, bob, end):
    sign_in(tracker, bob, "robert")
    server.url, server.seconds = Secret.of(tracker.url), 5
    server.save()
    assert McpSignIn.objects.exists()
    server.url = Secret.of(f"{tracker.url}/elsewhere")
    {"account": bob.delete, "server": server.delete, "address": server.save}[end]()
    assert (McpSignIn.objects.count(), McpSignInStep.objects.count()) == (0, 0)


def test_unfinished_sign_ins_are_bounded_and_expire(tracker, server, owner):
    browser = browser_of(owner)
    for _visit in range(MOST_STEPS + 1):
        begin(browser)
    assert McpSignInStep.objects.count() == MOST_STEPS
    McpSignInStep.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert (prune_steps(), McpSignInStep.objects.count()) == (True, 0)


@pytest.mark.urls(__name__)
def test_it_works_below_a_hosts_prefix(tracker, server, owner):
    assert page_url(server) == f"http://127.0.0.1:8000/desk/ai{PAGE}"
    sign_in(tracker, owner, "alice", f"/desk/ai{PAGE}")
    assert works(server, owner)


@pytest.mark.django_db(transaction=True)
def test_the_admin_registers_a_client_and_signs_in_to_list_an_sse_servers_tools(
    admin_client, admin_user, settings
):
    settings.AGENTSITE_URL = "http://127.0.0.1:8000"
    with Tracker(registers=False, sse=True) as tracker:
        fields = {"name": "tracker", "seconds": 60, "new_url": tracker.url, "signs_in": "on"}
        assert f'href="{PAGE}?list_tools=1"' in admin_client.post(ADD, fields, follow=True).text
        advice = admin_client.get(PAGE).text
        assert f"the issuer {tracker.origin}," in advice
        tracker.issuer.clients["ours"] = OAuthClientInformationFull(
            client_id="ours",
            client_secret="the-client-secret",
            token_endpoint_auth_method="client_secret_post",
            scope="read",
            redirect_uris=[re.search(r"redirect URI (\S+),", advice)[1]],
        )
        server = McpServer.objects.get()
        fields |= {"issuer": tracker.origin, "client_id": "ours", "new_client_secret": "the-client-secret"}
        page = reverse("admin:threads_mcpserver_change", args=[server.pk])
        admin_client.post(page, fields | {"tools-TOTAL_FORMS": 0, "tools-INITIAL_FORMS": 0})
        assert (
            "New, at confirm: whoami." in sign_in(tracker, admin_user, "alice", f"{PAGE}?list_tools=1").text
        )
    assert "the-client-secret" not in admin_client.get(page).text
    action = {"action": "end_sign_ins", "_selected_action": server.pk}
    admin_client.post(reverse("admin:threads_mcpserver_changelist"), action)
    assert not McpSignIn.objects.exists()


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"new_url": "", "command": "true"}, "only to a server with a URL"),
        ({"new_headers": "authorization: Bearer shared"}, "takes the place of"),
        ({"client_id": "ours"}, "go together"),
        ({"signs_in": "", "scopes": "read"}, "only for people who sign in"),
    ],
)
def test_the_admin_refuses_what_cannot_work(admin_client, tracker, fields, error):
    good = {"name": "tracker", "seconds": 60, "new_url": tracker.url, "signs_in": "on"}
    assert error in admin_client.post(ADD, good | fields).text
    assert not McpServer.objects.exists()
