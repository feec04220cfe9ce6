"""Downloads, from a loopback stand-in for the hub."""

import asyncio

import pytest
from aiohttp import web

from sessions_core.model import ModelError
from sessions_core.providers import ModelSpec
from sessions_core.providers.local import weights as weights_module
from sessions_core.providers.local.weights import Weights

SPEC = ModelSpec.parse("local:owner/repo/folder/file.gguf")
CONTENT = b"weights!" * 3_000_000


class Hub:
    """Sends half of the file, and the rest once `go_on` is set."""

    def __init__(self):
        self.has_file, self.downloads, self.go_on = True, 0, asyncio.Event()

    async def handle(self, request):
        if not (self.has_file and request.path == "/owner/repo/resolve/main/folder/file.gguf"):
            return web.Response(status=404)
        headers = {"X-Repo-Commit": "c" * 40, "ETag": '"tag"', "Content-Length": str(len(CONTENT))}
        response = web.StreamResponse(headers=headers)
        await response.prepare(request)
        if request.method == "GET":
            self.downloads += 1
            await response.write(CONTENT[: len(CONTENT) // 2])
            await self.go_on.wait()
            await response.write(CONTENT[len(CONTENT) // 2 :])
        return response


@pytest.fixture
async def hub(monkeypatch, tmp_path_factory):
    hub = Hub()
    runner = web.ServerRunner(web.Server(hub.handle, handler_cancellation=True), shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{runner.addresses[0][1]}")
    monkeypatch.setenv("HF_HOME", str(tmp_path_factory.mktemp("hub")))
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
    monkeypatch.setattr(weights_module, "NOTICE_SECONDS", 0.05)
    yield hub
    await runner.cleanup()


async def until_told(weights, words):
    async for notice in weights.wait():
        if words in notice.text:
            return
    pytest.fail(f"No notice said {words!r}.")


async def finish(weights):
    async for _ in weights.wait():
        pass
    assert weights.path.read_bytes() == CONTENT


async def test_two_processes_download_once_and_tell_of_progress(hub, tmp_path):
    first, second = Weights(SPEC, tmp_path), Weights(SPEC, tmp_path)
    await until_told(first, "of 24 MB")
    await until_told(second, "another process")
    hub.go_on.set()
    await finish(first)
    await finish(second)
    assert hub.downloads == 1


async def test_a_download_killed_midway_leaves_no_model_and_later_no_litter(hub, tmp_path):
    killed = Weights(SPEC, tmp_path)
    await until_told(killed, "Downloading")
    await killed.aclose()
    assert not killed.path.exists()
    hub.go_on.set()
    await finish(Weights(SPEC, tmp_path))
    assert [path for path in tmp_path.iterdir() if path.suffix != ".lock"] == [killed.path]


async def test_a_failed_download_says_what_to_do_and_the_next_prompt_tries_again(hub, tmp_path):
    weights, hub.has_file = Weights(SPEC, tmp_path), False
    with pytest.raises(ModelError, match=r"could not be downloaded.*AGENTSITE_MODEL.*404"):
        await finish(weights)
    hub.has_file = True
    hub.go_on.set()
    await finish(weights)
