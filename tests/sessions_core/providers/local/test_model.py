"""The real SmolLM2-135M on the real llama.cpp. It is downloaded once, into the user's cache folder."""

import asyncio
import json
import sys
from dataclasses import replace

import aiohttp
import platformdirs
import psutil
import pytest
import pytest_asyncio

from sessions_core.model import (
    AssistantSays,
    ContextExceededError,
    Delta,
    Image,
    ModelError,
    Request,
    UserSays,
)
from sessions_core.providers import ModelSpec, Providers
from sessions_core.providers.dialects import openai
from tests.sessions_core.providers.mock import HELLO, hear

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.timeout(600)]

CACHE = platformdirs.user_cache_path("agentsite-tests")
SPEC = replace(ModelSpec.parse("local:HuggingFaceTB/SmolLM2-135M-Instruct"), context_tokens=1024)
CAPITAL = Request("Be brief.", [UserSays("What is the capital of France?")], temperature=0, max_tokens=12)
STORY = Request("", [UserSays("Write a very long story about a dragon.")], temperature=0)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def model():
    providers = Providers(CACHE)
    await providers.warm(SPEC)
    assert (await hear(providers.get(SPEC), CAPITAL)).error is None
    yield providers.get(SPEC)
    await providers.aclose()
    assert not servers()


def servers(parent=None):
    children = psutil.Process(parent).children()
    return [
        child for child in children if child.status() != "zombie" and "local.serve" in str(child.cmdline())
    ]


async def begin(model, request):
    stream = model.stream(request)
    while not isinstance(await anext(stream), Delta):
        pass
    return stream


async def test_it_is_held_to_a_schema(model):
    schema = {"properties": {"city": {"const": "Paris"}}, "required": ["city"], "additionalProperties": False}
    heard = await hear(model, replace(CAPITAL, max_tokens=40, options={"schema": schema, "seed": 1}))
    assert (json.loads(heard.text), heard.losses) == ({"city": "Paris"}, [])


async def test_it_answers_a_question(model):
    heard = await hear(model, CAPITAL)
    assert "Paris" in heard.text
    assert heard.finish.usage.output_tokens > 0
    assert not list(CACHE.rglob("*.safetensors"))


async def test_it_listens_on_loopback_and_wants_its_key(model):
    (address,) = (c.laddr for c in servers()[0].net_connections() if c.status == "LISTEN")
    assert address.ip == "127.0.0.1"
    url = f"http://127.0.0.1:{address.port}/v1/chat/completions"
    async with aiohttp.ClientSession() as session, session.post(url, json={}) as response:
        assert response.status == 401


async def test_a_title_leaves_the_conversations_prompt_cached(model, monkeypatch):
    usages, read = [], openai._Answer.read
    monkeypatch.setattr(
        openai._Answer, "read", lambda self, e: usages.append(e.get("usage")) or read(self, e)
    )
    first = await hear(model, CAPITAL)
    for topic in "abc":
        await hear(model, Request(topic, [UserSays(f"Name {topic}")], max_tokens=1, background=True))
    follow_up = [*CAPITAL.conversation, AssistantSays(first.text), UserSays("And of Italy?")]
    await hear(model, replace(CAPITAL, conversation=follow_up, max_tokens=1))
    last = [usage for usage in usages if usage][-1]
    assert last["prompt_tokens_details"]["cached_tokens"] >= first.finish.usage.input_tokens


async def test_stop_ends_the_generation(model, monkeypatch):
    cpu = servers()[0].cpu_times
    # Told to ignore its end token, the model would go on for 900 tokens.
    for remote in model._server.slots:
        monkeypatch.setitem(remote._spec.extra_body, "ignore_eos", True)
    start = cpu().user
    await hear(model, replace(STORY, max_tokens=60))
    cost_of_60, start = cpu().user - start, cpu().user
    await (await begin(model, replace(STORY, max_tokens=900))).aclose()
    # This goes to the same slot, so the story has ended by the time that it is answered.
    await hear(model, replace(STORY, max_tokens=1))
    assert cpu().user - start < 7 * cost_of_60


async def test_an_overflow_and_an_image_are_told_apart(model):
    assert isinstance(
        (await hear(model, Request("", [UserSays("word " * 2000)]))).error, ContextExceededError
    )
    shown = Request("", [UserSays("What is it?", [Image("image/png", b"pixels")])])
    assert "can't read images" in (await hear(model, shown)).error.detail


async def test_it_is_started_again_after_it_dies(model):
    stream = await begin(model, STORY)
    servers()[0].kill()
    with pytest.raises(ModelError, match="local model stopped"):
        _ = [chunk async for chunk in stream]
    assert "Paris" in (await hear(model, CAPITAL)).text


async def test_a_file_by_path_is_served_by_a_process_that_ends_with_a_killed_parent(model):
    (path,) = CACHE.glob("models/*135M*.gguf")
    code = """
import asyncio, pathlib, sys
from sessions_core.model import Request, UserSays
from sessions_core.providers import ModelSpec, Providers

async def main():
    model = Providers(pathlib.Path()).get(ModelSpec("local", sys.argv[1], context_tokens=256))
    print([chunk async for chunk in model.stream(Request("", [UserSays("Hi")], max_tokens=1))], flush=True)
    await asyncio.Future()

asyncio.run(main())
"""
    parent = await asyncio.create_subprocess_exec(sys.executable, "-c", code, path, stdout=-1)
    try:
        assert b"Finish" in await parent.stdout.readline()
        (server,) = servers(parent.pid)
    finally:
        parent.kill()
        await parent.communicate()
    while is_running(server):  # noqa: ASYNC110  Only a process's parent can await its end.
        await asyncio.sleep(0.05)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def test_a_missing_or_damaged_file_names_the_setting(tmp_path):
    providers, path = Providers(tmp_path), tmp_path / "model.gguf"
    model = providers.get(ModelSpec.parse(f"local:{path}"))
    assert "There is no file" in (await hear(model, HELLO)).error.detail
    path.write_text("no weights")
    detail = (await hear(model, HELLO)).error.detail
    await providers.aclose()
    assert "could not start" in detail
    assert "AGENTSITE_MODEL" in detail
