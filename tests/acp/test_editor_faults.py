import asyncio
import subprocess
from unittest.mock import AsyncMock

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from agentsite.editor import approvals
from agentsite.editor.link import Feed, Link
from agentsite.editor.rest import Away, Refused, Rest
from agentsite.editor.session import Session
from sessions_core.agent.context import CONTINUE
from tests.acp.editor import COMMAND, Editor, said
from tests.acp.test_editor_transcript import PROMPT, message
from tests.support.client import PATIENCE
from tests.support.model_server import DEFAULT_ANSWER

REVOKE = "from agentsite.accounts.models import Token; Token.objects.all().delete()"


def test_prompts_span_a_kill_under_a_sub_path_until_the_token_is_revoked(own_site, model_server, tmp_path):
    url = own_site.settings["AGENTSITE_URL"] = f"{own_site.url}/chat/"
    token = own_site.start().create_user().token
    with Editor(tmp_path, url, token) as editor:
        running, idle = editor.new(), editor.new()
        model_server.expect("editor outlasts").send("Before")
        spanning = editor.prompt(running, "The editor outlasts")
        editor.wait_said(running, "Before")
        own_site.kill()
        unsent = editor.prompt(idle, "Sent to nobody")
        assert "can’t be reached" in editor.error("session/list")["message"]
        continuation = model_server.expect(CONTINUE).send("After")
        own_site.start()

        editor.wait_said(running, "Before", "After")
        continuation.finish("length")
        assert (editor.stop_reason(spanning), editor.stop_reason(unsent)) == ("max_tokens", "end_turn")
        editor.wait_said(idle, DEFAULT_ANSWER)

        assert own_site.run("shell", "--no-imports", "-c", REVOKE).returncode == 0
        editor.wait(lambda: "revoked" in editor.said(idle)[-1])
        assert editor.response(editor.prompt(idle, "Still me?"))["error"]["code"] == -32000


@pytest.mark.parametrize(("token", "reason"), [("", "Set AGENT"), ("a\nb", "Set AGENT"), ("wrong", "accept")])
async def test_a_bad_token_is_named_as_the_cause(site, token, reason):
    rest = Rest(f"{site.url}/", token)
    for request in (lambda: rest.get("threads/"), rest.socket):
        with pytest.raises(Refused, match=reason):
            await request()
    await rest.close()


@pytest.fixture
async def stand_in():
    """Gives a `Rest` whose site has one response for everything, and the paths that were asked for."""
    paths, response = [], {}

    async def respond(request):
        paths.append(request.path)
        return web.Response(**response)

    application = web.Application()
    application.router.add_route("*", "/{path:.*}", respond)
    async with TestServer(application) as server:
        rest = Rest(str(server.make_url("/")), "secret")
        yield rest, response, paths
        await rest.close()


async def test_no_redirect_is_followed(stand_in):
    rest, response, paths = stand_in
    response.update(status=307, headers={"Location": "/moved/"})
    for request in (lambda: rest.get("threads/"), rest.socket):
        with pytest.raises(Refused, match="redirects to /moved/"):
            await request()
    assert paths == ["/api/v1/threads/", "/ws/"]


@pytest.mark.parametrize(("status", "error"), [(200, Refused), (404, Refused), (502, Away)])
async def test_a_page_that_is_not_the_api_is_an_error(stand_in, status, error):
    rest, response, _ = stand_in
    response.update(status=status, text="<html>", content_type="text/html")
    with pytest.raises(error, match=f"answers {status}"):
        await rest.get("threads/")


async def test_an_answer_that_comes_second_is_no_error(stand_in):
    rest, response, _ = stand_in
    response.update(status=409, text='{"detail": "Not open."}', content_type="application/json")
    assert await approvals.answer(rest, "thread", {"id": "question"}, "once") is False


async def test_only_a_questions_own_options_are_offered_or_passed_on(stand_in):
    rest, response, paths = stand_in
    response.update(text='{"role": "editor"}', content_type="application/json")
    editor, question = AsyncMock(), {"id": "q", "text": "Run it?", "options": ["once", "reject"]}
    for outcome in ({"outcome": "cancelled"}, {"outcome": "selected", "optionId": "always"}):
        editor.send_request.return_value = {"outcome": outcome}
        await approvals.ask(editor, rest, "t", question, {"toolCallId": "call"})
    offered = editor.send_request.call_args.args[1]["options"]
    assert [option["optionId"] for option in offered] == ["once", "reject"]
    assert set(paths) == {"/api/v1/threads/t/"}


async def test_an_answer_that_ended_unseen_just_before_a_snapshots_page_is_fetched():
    editor, rest, link = AsyncMock(), AsyncMock(), AsyncMock()
    rest.get.return_value = {"results": [PROMPT, message("a", 1, "Half and whole")]}
    pages = [
        [PROMPT, message("a", 1, "Half", status="streaming")],
        [message("q", 2, "Next", role="user", turn="t2", parent="a")],
    ]
    frames = [{"type": "snapshot", "seq": n, "members": [], "messages": page} for n, page in enumerate(pages)]
    link.open.side_effect = lambda feed: [feed.frames.put_nowait(frame) for frame in frames]
    session = Session("thread", editor, rest, link)
    await session.until(lambda: session.transcript.seq == 1)
    await session.close()
    assert said(session.transcript.replay()) == ["Why?", "Half and whole", "Next"]


async def test_a_socket_that_is_not_the_sites_ends_the_feed():
    async def babble(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_str("Welcome!")
        async for _ in socket:
            pass
        return socket

    application = web.Application()
    application.router.add_get("/ws/", babble)
    async with TestServer(application) as server:
        link, feed = Link(rest := Rest(str(server.make_url("/")), "secret")), Feed("thread")
        await link.open(feed)
        assert "not as agentsite’s" in str(await asyncio.wait_for(feed.frames.get(), PATIENCE))
        await link.hang_up()
        await rest.close()


@pytest.mark.parametrize("url", ["example.com", "http://ann:secret@localhost/", "http://localhost:port/"])
def test_a_bad_address_is_refused_at_once(url):
    done = subprocess.run([*COMMAND, "--url", url], input="", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert "give an address like" in done.stderr
    assert "secret" not in done.stderr
