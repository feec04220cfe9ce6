"""The reference MCP servers, from their makers' packages. Each is installed once, into pytest's cache."""

import json
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import pytest

from sessions_core.tools import ToolError
from sessions_core.tools.mcp import ServerSpec, discover
from sessions_core.workspace import Workspaces
from tests.support.client import wait_for

pytestmark = pytest.mark.timeout(600)

# `everything` has no setting for its address, and would listen to the whole network.
LOOPBACK_ONLY = """data:text/javascript,
import { Server } from "node:net";
const listen = Server.prototype.listen;
Server.prototype.listen = function (port, then) { return listen.call(this, port, "127.0.0.1", then); };
"""


@pytest.fixture
async def workspace():
    async with Workspaces().open("project") as workspace:
        yield workspace


@pytest.fixture(scope="module")
def from_npm(pytestconfig):
    def install(name, version):
        folder = pytestconfig.cache.mkdir(f"mcp-npm-{name}-{version}")
        package = f"@modelcontextprotocol/server-{name}"
        if not (folder / "installed").exists():
            flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock"]
            subprocess.run(["npm", "install", "--prefix", folder, *flags, f"{package}@{version}"], check=True)
            (folder / "installed").touch()
        return ServerSpec(name, "node", (str(folder / "node_modules" / package / "dist/index.js"),))

    return install


@pytest.fixture(scope="module")
def from_pypi(pytestconfig):
    def install(name, version, *pins):
        folder = pytestconfig.cache.mkdir(f"mcp-pypi-{name}-{version}")
        if not (folder / "installed").exists():
            subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
            pip = [sys.executable, "-m", "pip", "--python", folder, "install", "--no-compile"]
            subprocess.run([*pip, f"mcp-server-{name}=={version}", *pins], check=True)
            (folder / "installed").touch()
        return ServerSpec(name, str(folder / f"bin/mcp-server-{name}"))

    return install


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(spec, transport, port):
    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = [shutil.which("node"), "--import", LOOPBACK_ONLY, *spec.args, transport]
    with subprocess.Popen(command, env={"PORT": str(port)}) as process:
        try:
            wait_for(listens, "the server to listen")
            yield ServerSpec(
                spec.name, url=f"http://127.0.0.1:{port}/{'sse' if transport == 'sse' else 'mcp'}"
            )
        finally:
            process.kill()


@pytest.fixture(scope="module", params=["stdio", "streamableHttp", "sse"])
def everything(request, from_npm):
    spec = from_npm("everything", "2026.8.31")
    if request.param == "stdio":
        yield spec
    else:
        with serving(spec, request.param, free_port()) as spec:
            yield spec


async def test_everything_lists_its_tools_with_their_schemas(everything):
    tools = {tool.name: tool for tool in await discover(everything, 60)}
    assert tools["get-sum"].parameters["required"] == ["a", "b"]


async def test_every_kind_of_content_is_passed_on_or_named(workspace, everything):
    async def call(name, **arguments):
        return await workspace.call(everything, name, arguments)

    assert await call("echo", message="grüß\n世界") == "Echo: grüß\n世界"
    assert json.loads(await call("get-structured-content", location="Chicago"))["humidity"] == 82
    assert dict((await call("get-tiny-image")).files)["image.png"].startswith(b"\x89PNG")
    assert "demo://resource/" in await call("get-resource-links", count=1)
    assert len((await call("get-resource-reference", resourceType="Blob", resourceId=1)).files) == 1
    assert "completed" in await call("trigger-long-running-operation", duration=0.2, steps=2)
    with pytest.raises(ToolError, match="Invalid arguments"):
        await call("get-sum", a="one")


@pytest.mark.parametrize("transport", ["streamableHttp", "sse"])
async def test_a_server_that_was_restarted_is_used_again(workspace, from_npm, transport):
    program, port = from_npm("everything", "2026.8.31"), free_port()
    for word in ("before", "after"):
        with serving(program, transport, port) as spec:
            await discover(spec, 60)
            assert await workspace.call(spec, "echo", {"message": word}) == f"Echo: {word}"


async def test_of_a_servers_environment_only_the_secret_is_hidden(workspace, from_npm):
    settings = {"DATA": "/srv/reports", "AWS_REGION": "eu-west-1", "NODE_ENV": "production"}
    spec = replace(from_npm("everything", "2026.8.31"), env=(*settings.items(), ("API_KEY", "open-sesame")))
    seen = json.loads(await workspace.call(spec, "get-env", {}))
    assert seen.items() >= (settings | {"API_KEY": "[hidden]"}).items()


async def test_filesystem_writes_and_reads_in_its_folder_alone(workspace, from_npm, tmp_path):
    spec, folder = from_npm("filesystem", "2026.8.31"), tmp_path / "allowed"
    folder.mkdir()
    spec = replace(spec, args=(*spec.args, str(folder)), env=(("NOTES", str(folder)),))
    note = {"path": str(folder / "note.png")}
    assert note["path"] in await workspace.call(spec, "write_file", note | {"content": "Milk"})
    assert await workspace.call(spec, "read_text_file", note) == "Milk"
    assert (await workspace.call(spec, "read_media_file", note)).files == (("image.png", b"Milk"),)
    with pytest.raises(ToolError, match="Access denied"):
        await workspace.call(spec, "list_directory", {"path": str(tmp_path)})


async def test_git_commits_and_shows_its_log(workspace, from_pypi, tmp_path):
    spec, repository = from_pypi("git", "2026.10.19"), {"repo_path": str(tmp_path)}
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)  # noqa: ASYNC221
    (tmp_path / "note.txt").write_text("Milk")
    spec = replace(spec, env=(("GIT_AUTHOR_NAME", "Ada Lovelace"),))
    await workspace.call(spec, "git_add", repository | {"files": ["note.txt"]})
    await workspace.call(spec, "git_commit", repository | {"message": "Add a note"})
    log = await workspace.call(spec, "git_log", repository)
    assert "Add a note" in log
    assert "Ada Lovelace" in log


@pytest.mark.parametrize("release", [("2026.10.19",), ("0.6.2", "mcp==1.1.0")], ids=["new", "old"])
async def test_time_converts_between_zones(workspace, from_pypi, release):
    spec = replace(from_pypi("time", *release), args=("--local-timezone", "UTC"), env=(("TZ", "Asia/Tokyo"),))
    assert {tool.name for tool in await discover(spec, 60)} == {"get_current_time", "convert_time"}
    noon = {"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"}
    target = json.loads(await workspace.call(spec, "convert_time", noon))["target"]
    assert (target["timezone"], target["datetime"][10:]) == ("Asia/Tokyo", "T21:00:00+09:00")


async def test_an_early_release_of_everything_still_answers(workspace, from_npm):
    assert await workspace.call(from_npm("everything", "0.6.2"), "echo", {"message": "hi"}) == "Echo: hi"
