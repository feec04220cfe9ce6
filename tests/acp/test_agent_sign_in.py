import json

import pytest

from tests.acp.acp_agent import KEY, command
from tests.support.live import eventually
from threads.actions.prompts import cancel
from threads.models.secrets import Secret

ACCOUNT = {"id": "account", "name": "Account"}
LOGIN = {"id": "good-login", "name": "Log in with a browser"}
TERMINAL = {"id": "good-api-key", "name": "Type a key", "type": "terminal"}
BAD_KEY = {"id": "other-api-key", "name": "Other key"}
GOOD_KEY = {"id": "good", "name": "Key", "_meta": {"api-key": {}}}


def offer(acp_agent, *methods):
    (acp_agent.folder / "methods").write_text(json.dumps(methods))


def tried(acp_agent):
    return [params["methodId"] for params in acp_agent.heard("authenticate")]


@pytest.mark.parametrize(
    ("methods", "env", "expected"),
    [
        ([ACCOUNT, LOGIN, TERMINAL, BAD_KEY, GOOD_KEY], "KEY=12345678", ["other-api-key", "good"]),
        ([{"id": "good", "name": "The only way"}], "", ["good"]),
        ([GOOD_KEY, LOGIN], "AGENTSITE_AUTH_METHOD=good-login", ["good-login"]),
    ],
)
async def test_an_agent_that_asks_is_signed_in_by_a_method_that_needs_nobody(
    acp_agent, methods, env, expected
):
    offer(acp_agent, *methods)
    await acp_agent.define(command=command("signed-out"), env=Secret.of(env))
    assert (await (await acp_agent.chat()).run())["text"] == "Heard."
    assert tried(acp_agent) == expected


@pytest.mark.parametrize(
    ("methods", "env", "expected", "said"),
    [
        ([LOGIN, TERMINAL], "KEY=12345678", [], "set AGENTSITE_AUTH_METHOD there to one of: good-login."),
        ([LOGIN, GOOD_KEY], "", [], "Give it a key in its environment"),
        ([BAD_KEY], f"AGENT_KEY={KEY}", ["other-api-key"], "it said: No such key: [hidden]"),
        ([GOOD_KEY], "AGENTSITE_AUTH_METHOD=misspelt", [], "It has no method"),
    ],
)
async def test_one_that_cannot_be_signed_in_says_what_to_do(acp_agent, methods, env, expected, said):
    offer(acp_agent, *methods)
    await acp_agent.define(command=command("signed-out"), env=Secret.of(env))
    assert said in (await (await acp_agent.chat()).run())["error"]["detail"]
    assert (tried(acp_agent), acp_agent.alive) == (expected, [])


async def test_a_sign_in_that_waits_for_a_browser_is_given_up(acp_agent, monkeypatch):
    monkeypatch.setattr("sessions_core.acp.signing_in.SIGN_IN_SECONDS", 0.01)
    offer(acp_agent, {"id": "browser", "name": "API key"})
    await acp_agent.define(command=command("signed-out"))
    assert "may wait for a browser" in (await (await acp_agent.chat()).run())["error"]["detail"]


async def test_threads_refused_together_sign_in_once_and_only_an_untouched_prompt_goes_again(
    live, acp_agent, owner
):
    offer(acp_agent, GOOD_KEY | {"id": "good-but-slow"})
    untouched, begun, stopped = [await acp_agent.chat() for _ in range(3)]
    await untouched.start(["expire"], ["say", "Done"])
    await begun.start(["say", "Begun"], ["expire"])
    await stopped.start(["expire"], ["say", "Too late"])
    await eventually(lambda: sum("error" in message for message in acp_agent.entries("said")) == 3)
    await live.do(cancel, stopped.thread, owner)
    await eventually(lambda: acp_agent.heard("session/cancel"))
    acp_agent.open_gate("signed")
    assert (await untouched.finished())["text"] == "Done"
    failed = await begun.finished()
    assert failed["text"] == "Begun"
    assert "had to sign in again" in failed["error"]["detail"]
    assert (await begun.run())["text"] == "Heard."
    assert (tried(acp_agent), len(acp_agent.heard("session/prompt"))) == (["good-but-slow"], 5)


async def test_a_failed_sign_in_does_not_cost_the_thread_its_session(acp_agent):
    offer(acp_agent, LOGIN, GOOD_KEY)
    await acp_agent.define(command=command("load", "signed-out"))
    chat = await acp_agent.chat()
    await chat.run()
    begun = acp_agent.heard("session/new")
    await acp_agent.define(env=Secret.of(""))
    assert "is not signed in" in (await chat.run())["error"]["detail"]
    await acp_agent.define(env=Secret.of("AGENT_KEY=another"))
    assert (await chat.run())["text"] == "Heard."
    assert acp_agent.heard("session/new") == begun
