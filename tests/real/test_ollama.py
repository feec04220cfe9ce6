"""Ollama itself, which cuts a prompt that is longer than its window and says nothing."""

import os
import subprocess
from contextlib import aclosing

import httpx2
import pytest

from sessions_core.model import Request, UserSays
from sessions_core.providers import ModelSpec, Providers
from tests.real.model_servers import answer, free_port, program, serving, tiny_gguf

SERVER_WINDOW = 512
OWN_WINDOW = 768

pytestmark = pytest.mark.timeout(600)


@pytest.fixture(scope="module")
def origin(pytestconfig, tmp_path_factory):
    ollama, home = program("ollama", "OLLAMA", "ollama"), tmp_path_factory.mktemp("ollama")
    origin = f"http://127.0.0.1:{free_port()}"
    env = {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "OLLAMA_HOST": origin,
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_CONTEXT_LENGTH": str(SERVER_WINDOW),
    }
    plain = f"FROM {tiny_gguf(pytestconfig)}\nPARAMETER num_thread 1\n"
    with serving([ollama, "serve"], origin, home / "log", env):
        for name, text in {"tiny": plain, "me/wide:v1": f"{plain}PARAMETER num_ctx {OWN_WINDOW}\n"}.items():
            (home / "Modelfile").write_text(text)
            subprocess.run([ollama, "create", name], cwd=home, env=env, check=True, capture_output=True)
        yield origin


@pytest.fixture
async def model_named(origin, tmp_path):
    async with aclosing(Providers(tmp_path)) as providers:
        yield lambda name: providers.get(ModelSpec("openai", name, f"{origin}/v1"))


@pytest.mark.parametrize(("name", "window"), [("tiny", SERVER_WINDOW), ("Me/Wide:v1", OWN_WINDOW)])
async def test_the_window_learnt_is_where_a_prompt_is_cut(model_named, name, window):
    model = model_named(name)
    await model.prepare()
    assert model.context_tokens == window
    _pieces, finish = await answer(model, Request("", [UserSays("word " * 2 * window)], max_tokens=1))
    assert window // 2 <= finish.usage.input_tokens <= window


async def test_the_window_that_another_client_asked_for_is_not_taken_for_ours(model_named, origin):
    async with httpx2.AsyncClient(trust_env=False, timeout=120) as other:
        body = {"model": "tiny", "options": {"num_ctx": 2048}}
        (await other.post(f"{origin}/api/generate", json=body)).raise_for_status()
    model = model_named("tiny")
    await model.prepare()
    assert model.context_tokens == SERVER_WINDOW
