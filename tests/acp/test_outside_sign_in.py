import json

import pytest

from tests.acp.outside import KEY, command
from tests.support.live import eventually
from threads.actions.prompts import cancel
from threads.models.secrets import Secret

ACCOUNT = {"id": "account", "name": "Account"}
LOGIN = {"id": "good-login", "name": "Log in with a browser"}
TERMINAL = {"id": "good-api-key", "name": "Type a key", "type": "terminal"}
BAD_KEY = {"id": "other-api-key", "name": "Other key"}
GOOD_KEY = {"id": "good", "name": "Key", "_meta": {"api-key": {}}}


def offer(outside, *methods):
    (outside.folder / "methods").write_text(json.dumps(methods))


def tried(outside):
    return [params["methodId"] for params in outside.heard("authenticate")]


@pytest.mark.parametrize(
    ("methods", "env", "expected"),
    [
        ([ACCOUNT, LOGIN, TERMINAL, BAD_KEY, GOOD_KEY], "KEY=12345678", ["other-api-key", "good"]),
        ([{"id": "good", "name": "The only way"}], "", ["good"]),
        ([GOOD_KEY, LOGIN], "AGENTSITE_AUTH_METHOD=good-login", ["good-login"]),
    ],
)
async def test_an_agent_that_asks_is_signed_in_by_a_method_that_needs_nobody(outside, methods, env, expected):
    offer(outside, *methods)
    await outside.define(command=command("signed-out"), env=Secret.of(env))
    assert (await (await outside.chat()).run())["text"] == "Heard."
    assert tried(outside) == expected


@pytest.mark.parametrize(
    ("methods", "env", "expected", "said"),
    [
        ([LOGIN, TERMINAL], "KEY=12345678", [], "set AGENTSITE_AUTH_METHOD there to one of: good-login."),
        ([LOGIN, GOOD_KEY], "", [], "Give it a key in its environment"),
        ([BAD_KEY], f"AGENT_KEY={KEY}", ["other-api-key"], "it said: No such key: [hidden]"),
        ([GOOD_KEY], "AGENTSITE_AUTH_METHOD=misspelt", [], "It has no method"),
    ],
)
async def test_one_that_cannot_be_signed_in_says_what_to_do(outside, methods, env, expected, said):
    offer(outside, *methods)
    await outside.define(command=command("signed-out"), env=Secret.of(env))
    assert said in (await (await outside.chat()).run())["error"]["detail"]
    assert (tried(outside), outside.alive) == (expected, [])


async def test_a_sign_in_that_waits_for_a_browser_is_given_up(outside, monkeypatch):
    monkeypatch.setattr("sessions_core.acp.signing_in.SIGN_IN_SECONDS", 0.01)
    offer(outside, {"id": "browser", "name": "API key"})
    await outside.define(command=command("signed-out"))
    assert "may wait for a browser" in (await (await outside.chat()).run())["error"]["detail"]


async def test_threads_refused_together_sign_in_once_and_only_an_untouched_prompt_goes_again(
    live, outside, owner
):
    offer(outside, GOOD_KEY | {"id": "good-but-slow"})
    untouched, begun, stopped = [await outside.chat() for _ in range(3)]
    await untouched.start(["expire"], ["say", "Done"])
    await begun.start(["say", "Begun"], ["expire"])
    await stopped.start(["expire"], ["say", "Too late"])
    await eventually(lambda: sum("error" in message for message in outside.entries("said")) == 3)
    await live.do(cancel, stopped.thread, owner)
    await eventually(lambda: outside.heard("session/cancel"))
    outside.open_gate("signed")
    assert (await untouched.finished())["text"] == "Done"
    failed = await begun.finished()
    assert failed["text"] == "Begun"
    assert "had to sign in again" in failed["error"]["detail"]
    assert (await begun.run())["text"] == "Heard."
    assert (tried(outside), len(outside.heard("session/prompt"))) == (["good-but-slow"], 5)


async def test_a_failed_sign_in_does_not_cost_the_thread_its_session(outside):
    offer(outside, LOGIN, GOOD_KEY)
    await outside.define(command=command("load", "signed-out"))
    chat = await outside.chat()
    await chat.run()
    begun = outside.heard("session/new")
    await outside.define(env=Secret.of(""))
    assert "is not signed in" in (await chat.run())["error"]["detail"]
    await outside.define(env=Secret.of("AGENT_KEY=another"))
    assert (await chat.run())["text"] == "Heard."
    assert outside.heard("session/new") == begun
