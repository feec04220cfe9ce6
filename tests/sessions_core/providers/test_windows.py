import json

import httpx2
import pytest

from sessions_core.providers import ModelSpec
from sessions_core.providers.faults import Fault
from sessions_core.providers.windows import window_in_force

SHOWN = {"model_info": {"general.architecture": "llama", "llama.context_length": 131072}}


class Server:
    """Answers each path with its JSON, status or response. No request leaves the process."""

    def __init__(self, routes):
        self.routes, self.requests = routes, []

    def __call__(self, request):
        self.requests.append(request)
        answer = self.routes.get(request.url.path, 404)
        if isinstance(answer, httpx2.Response):
            return answer
        return httpx2.Response(answer) if isinstance(answer, int) else httpx2.Response(200, json=answer)

    async def window(self, name="llama3", url="http://127.0.0.1/v1", key=""):
        async with httpx2.AsyncClient(transport=httpx2.MockTransport(self)) as pool:
            return await window_in_force(pool, ModelSpec("openai", name, url, key))


def ollama(*loaded, shown=SHOWN, loading=200):
    return Server({"/api/ps": {"models": loaded}, "/api/show": shown, "/api/chat": loading})


@pytest.mark.parametrize("name", ["llama3", "Llama3:latest", "registry.ollama.ai/library/llama3"])
async def test_ollama_loads_the_model_and_tells_its_window(name):
    server = ollama(
        {"name": "llama3:70b", "context_length": 32768}, {"name": "llama3:latest", "context_length": 2000}
    )
    assert await server.window(name) == 2000
    loading, last = server.requests[-2:]
    assert json.loads(loading.content) == {"model": name, "messages": [], "stream": False}
    assert last.url.path == "/api/ps"


@pytest.mark.parametrize(
    ("parameters", "window"), [("", 4096), ('stop "x"\nnum_ctx    9000', 9000), ("num_ctx 999999", 131072)]
)
async def test_an_old_ollama_has_the_models_own_window_or_its_default(parameters, window):
    assert (
        await ollama({"name": "llama3:latest"}, shown=SHOWN | {"parameters": parameters}).window() == window
    )


async def test_a_model_in_ollamas_cloud_has_its_whole_window_and_is_not_asked():
    server = ollama(shown=SHOWN | {"remote_host": "elsewhere"})
    assert await server.window() == 131072
    assert "/api/chat" not in [request.url.path for request in server.requests]


async def test_a_model_that_ollama_lacks_has_no_window():
    assert await ollama(shown=404, loading=404).window() is None


async def test_llama_server_is_asked_beside_its_base_url_with_the_key():
    server = Server({"/llm/props": {"default_generation_settings": {"n_ctx": 2048}}})
    assert await server.window("a&b", "http://127.0.0.1:8/llm/v1?team=1", "sk-1") == 2048
    assert str(server.requests[-1].url) == "http://127.0.0.1:8/llm/props?team=1&model=a%26b"
    assert server.requests[-1].headers["Authorization"] == "Bearer sk-1"


async def test_lm_studio_tells_the_window_of_a_loaded_model_only():
    models = [
        {"key": "idle", "max_context_length": 9000, "loaded_instances": []},
        {"key": "busy", "loaded_instances": [{"id": "mine", "config": {"context_length": 3000}}]},
    ]
    server = Server({"/api/v1/models": {"models": models}})
    assert [await server.window(name) for name in ("idle", "busy", "mine")] == [None, 3000, 3000]


@pytest.mark.parametrize(
    "answer",
    [
        *(401, 404, 500, [], {"models": 1}, {"default_generation_settings": {"n_ctx": True}}),
        httpx2.Response(200, text="<html>"),
        httpx2.Response(307, headers={"Location": "/elsewhere"}),
    ],
)
async def test_another_server_gets_only_three_reads_and_has_no_window(answer):
    paths = ["/api/ps", "/props", "/api/v1/models"]
    server = Server(dict.fromkeys(paths, answer))
    assert await server.window() is None
    assert [(request.method, request.url.path) for request in server.requests] == [("GET", p) for p in paths]


@pytest.mark.parametrize("url", ["", "https://openrouter.ai/api/v1", "https://x.openai.azure.com/openai/v1"])
async def test_a_hosted_service_is_not_asked(url):
    server = Server({})
    assert await server.window(url=url) is None
    assert server.requests == []


@pytest.mark.parametrize("server", [Server({"/props": 503}), Server({"/api/ps": 429}), ollama(loading=500)])
async def test_a_fault_that_may_pass_is_raised(server):
    with pytest.raises(httpx2.HTTPStatusError) as raised:
        await server.window()
    assert Fault.of(raised.value).may_pass
