"""llama.cpp's own server, through each API that it offers."""

import asyncio
import os
import subprocess
import sys
from contextlib import aclosing
from dataclasses import replace

import httpx2
import pytest

from sessions_core.model import (
    AssistantSays,
    ContextExceededError,
    Delta,
    Image,
    ModelError,
    Request,
    ToolSpec,
    UserSays,
)
from sessions_core.providers import ModelSpec, Providers
from tests.real.model_servers import answer, free_port, program, serving, tiny_gguf

KEY = "key-of-the-test"
SLOT_TOKENS = 1024
CAPITAL = Request("Be brief.", [UserSays("What is the capital of France?")], temperature=0, max_tokens=40)
STORY = replace(CAPITAL, conversation=[UserSays("Write a long story about a dragon.")])
WEATHER = ToolSpec(
    "weather",
    "The weather in a city.",
    {"type": "object", "properties": {"city": {"enum": ["Paris"]}}, "required": ["city"]},
)

pytestmark = pytest.mark.timeout(600)


@pytest.fixture(scope="module")
def origin(pytestconfig, tmp_path_factory):
    port = free_port()
    command = [program("llama-server", "LLAMA_SERVER", "llama.cpp"), "--model", tiny_gguf(pytestconfig)]
    command += f"--host 127.0.0.1 --port {port} --api-key {KEY} --alias tiny --threads 1 --jinja".split()
    command += f"--parallel 2 --ctx-size {2 * SLOT_TOKENS} --temp 0".split()
    origin = f"http://127.0.0.1:{port}"
    with serving(command, f"{origin}/health", tmp_path_factory.mktemp("llama") / "log"):
        yield origin


@pytest.fixture(params=["openai", "openai-responses", "anthropic"])
def spec(request, origin):
    return ModelSpec(request.param, "tiny", origin if request.param == "anthropic" else f"{origin}/v1", KEY)


@pytest.fixture
async def providers(tmp_path):
    async with aclosing(Providers(tmp_path)) as providers:
        yield providers


@pytest.fixture
def model(providers, spec):
    return providers.get(spec)


async def test_an_answer_comes_in_pieces_and_is_counted(model):
    pieces, finish = await answer(model, CAPITAL)
    assert "Paris" in "".join(pieces)
    assert len(pieces) > 1
    assert finish.reason == "end_turn"
    assert finish.usage.input_tokens > finish.usage.output_tokens > 0


async def test_the_model_is_listed(providers, spec):
    assert await providers.list_models(spec) == ["tiny"]


async def test_the_window_is_that_of_one_slot(model):
    await model.prepare()
    assert model.context_tokens == SLOT_TOKENS


async def test_a_window_set_too_large_gives_way_to_the_one_in_force(providers, spec):
    model = providers.get(replace(spec, context_tokens=100_000))
    await model.prepare()
    assert model.context_tokens == SLOT_TOKENS


async def test_a_prompt_beyond_the_window_is_told_apart(model):
    with pytest.raises(ContextExceededError):
        await answer(model, replace(CAPITAL, conversation=[UserSays("word " * 2 * SLOT_TOKENS)]))


async def test_an_answer_that_meets_the_token_limit_says_so(model):
    pieces, finish = await answer(model, replace(STORY, max_tokens=5))
    assert pieces
    assert (finish.reason, finish.usage.output_tokens) == ("max_tokens", 5)


async def test_a_repeated_prompt_counts_as_cached_and_no_shorter(model, spec):
    request = replace(CAPITAL, system=f"{spec.provider} is the API in use. Be brief.", max_tokens=2)
    first, second = [(await answer(model, request))[1].usage for _ in range(2)]
    assert first.input_tokens == second.input_tokens
    assert first.cache_read_tokens < second.cache_read_tokens <= second.input_tokens


async def test_stopping_frees_the_slot_before_the_answer_is_written(model, origin):
    async with aclosing(model.stream(replace(STORY, max_tokens=900))) as chunks:
        async for chunk in chunks:
            if isinstance(chunk, Delta):
                break
        async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {KEY}"}, trust_env=False) as client:

            async def slots():
                return (await client.get(f"{origin}/slots")).json()

            [busy] = [slot["id"] for slot in await slots() if slot["is_processing"]]
            await chunks.aclose()
            while (slot := (await slots())[busy])["is_processing"]:  # noqa: ASYNC110  Another process.
                await asyncio.sleep(0.05)
    assert slot["next_token"][0]["has_next_token"]


async def test_a_history_with_a_tool_call_reaches_the_model(model):
    call = {"type": "tool_call", "id": "call_1", "name": "weather", "arguments": '{"city": "Paris"}'}

    async def tokens_read(content):
        result = {
            "type": "tool_result",
            "id": "call_1",
            "name": "weather",
            "content": content,
            "is_error": False,
        }
        conversation = [UserSays("How is the weather in Paris?"), AssistantSays("", [call], [result])]
        request = replace(CAPITAL, conversation=conversation, tools=[WEATHER], max_tokens=2)
        return (await answer(model, request))[1].usage.input_tokens

    assert await tokens_read("rain" + " rain" * 20) == await tokens_read("rain") + 20


async def test_a_wrong_key_is_named(providers, spec):
    with pytest.raises(ModelError) as raised:
        await answer(providers.get(replace(spec, api_key="another-key")), CAPITAL)
    assert raised.value.code == "model_key"


async def test_an_image_is_refused_in_plain_words(model):
    request = replace(CAPITAL, conversation=[UserSays("What is this?", [Image("image/png", b"\x89PNG")])])
    with pytest.raises(ModelError) as raised:
        await answer(model, request)
    assert raised.value.code == "model_no_images"


def test_trymodel_reports_on_it(origin, tmp_path):
    env = {"AGENTSITE_DATA_DIR": str(tmp_path), "OPENAI_BASE_URL": f"{origin}/v1", "OPENAI_API_KEY": KEY}
    command = [sys.executable, "-m", "agentsite", "trymodel", "openai:tiny"]
    env["PATH"] = os.environ["PATH"]
    report = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    print(report)
    assert "prompt  works" in report
    assert "window  limited  1,024 tokens" in report
    assert "image   fails" in report
