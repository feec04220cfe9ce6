"""Each attempt aims at a file, a socket or a process that the test has made."""

import json
import os
import socket
import subprocess

import pytest

from sessions_core.sandbox import runs
from sessions_core.sandbox.orders import MEGABYTE, Limits
from sessions_core.sandbox.runs import Sandbox, SandboxFault
from sessions_core.sandbox.self_test import self_test

TRY_EACH = """
import os, resource, socket
for attempt in {!r}:
    try:
        exec(attempt)
        print(attempt)
    except (PermissionError, ValueError):
        pass
"""


def bystander():
    return subprocess.Popen(["cat"], stdin=subprocess.PIPE)


async def allowed(*attempts, **options):
    report = (await Sandbox(**options).run("ann", TRY_EACH.format(attempts))).report
    assert report["status"] == 0, report
    return report["output"].splitlines()


async def test_code_can_touch_no_file_outside_its_folder(tmp_path):
    (outside := tmp_path / "outside.txt").write_text("wombat")
    before, path = outside.stat(), repr(str(outside))
    assert await allowed(
        "open('own.txt', 'w')",
        f"open({path})",
        f"open({path}, 'a')",
        f"open({path} + '.new', 'w')",
        f"os.listdir({str(tmp_path)!r})",
        f"os.truncate({path}, 0)",
        f"os.remove({path})",
        f"os.rename({path}, 'taken')",
        f"os.link({path}, 'hard')",
        f"os.symlink({path}, 'soft')",
        f"os.chmod({path}, 0o777); os.utime({path}, (0, 0)); raise ValueError",
        "os.mkfifo('pipe')",
        "os.listdir('..')",
    ) == ["open('own.txt', 'w')"]
    assert outside.stat() == before


async def test_what_is_hidden_stays_unreadable_among_the_libraries(tmp_path, monkeypatch):
    (data := tmp_path / "packages/site/data").mkdir(parents=True)
    files = [data.parent / "module.py", data.parent / ".env", data / "secret_key"]
    for file in files:
        file.touch()
    (link := data.parent / "link").symlink_to(data)
    libraries = [*runs.libraries(), str(tmp_path / "packages")]
    monkeypatch.setattr(runs, "libraries", lambda: libraries)
    attempts = [f"open('{file}')" for file in (*files, link / "secret_key")]
    assert (
        await allowed(*attempts, f"open('{files[0]}', 'w')", hidden=[str(data), str(files[1])])
        == attempts[:1]
    )


async def test_code_reaches_no_socket_and_no_other_process():
    with socket.create_server(("127.0.0.1", 0)) as server, bystander() as other:
        assert await allowed(
            "os.kill(os.getpid(), 0)",
            f"socket.socket().connect({server.getsockname()})",
            "socket.socket(type=socket.SOCK_DGRAM)",
            "socket.socket(socket.AF_UNIX)",
            f"os.kill({other.pid}, 9)",
            f"open('/proc/{other.pid}/environ')",
            f"resource.prlimit({other.pid}, resource.RLIMIT_NOFILE, (0, 0))",
            "os.fork() or os._exit(0)",
            "os.execv('/bin/true', ['true'])",
            "os.setsid()",
            "os.nice(-1)",
            "os.memfd_create('uncounted')",
            "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
        ) == ["os.kill(os.getpid(), 0)"]
        assert other.poll() is None


async def test_code_has_none_of_the_servers_environment(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "wombat")
    outcome = await Sandbox().run("ann", "import json, os; print(json.dumps(list(os.environ)))")
    assert set(json.loads(outcome.report["output"])) & set(os.environ) <= {"HOME", "TMPDIR", "COLUMNS"}


@pytest.mark.parametrize(
    ("limit", "limits", "code"),
    [
        ("seconds", Limits(seconds=0.1), "import os; os.close(1); os.close(2)\nwhile True: pass"),
        ("output", Limits(output_bytes=1000), "while True: print('x' * 100)"),
        ("entries", Limits(entries=5), "for n in range(9): open(str(n), 'w')"),
        (
            "disk",
            Limits(disk_bytes=MEGABYTE),
            "import tempfile\nfor n in range(9): tempfile.TemporaryFile().write(bytes(2**19))",
        ),
        (
            "threads",
            Limits(threads=3),
            "import threading as t\nfor n in range(4): t.Thread(target=t.Event().wait).start()",
        ),
    ],
)
async def test_code_is_stopped_at_a_limit_and_leaves_nothing(limit, limits, code, temporary):
    outcome = await Sandbox(limits).run("ann", code)
    assert (outcome.report["exceeded"], outcome.files, list(temporary.iterdir())) == (limit, [], [])


async def test_the_limit_on_memory_is_on_the_total():
    box = Sandbox(Limits(memory_bytes=200 * MEGABYTE))
    report = (await box.run("ann", "held = [bytes(2**26) for _ in range(4)]")).report
    assert (report["status"], "MemoryError\nThe code may use 200 MB" in report["output"]) == (1, True)


@pytest.mark.parametrize(
    ("module", "source", "reason"),
    [
        ("pyseccomp", "raise RuntimeError('Unable to find libseccomp')", "Unable to find libseccomp"),
        (
            "landlock",
            "from unittest.mock import MagicMock\nFSAccess = Ruleset = MagicMock()",
            "could read a file outside its folder",
        ),
    ],
    ids=["missing", "without effect"],
)
async def test_no_code_runs_where_a_wall_fails(module, source, reason, tmp_path, monkeypatch):
    (tmp_path / f"{module}.py").write_text(f"class LandlockError(Exception): pass\n{source}")
    libraries = [str(tmp_path), *runs.libraries()]
    monkeypatch.setattr(runs, "libraries", lambda: libraries)
    monkeypatch.setattr("sessions_core.sandbox.self_test.TRIAL", f"open('{tmp_path}/ran', 'w')")
    assert reason in await self_test(Sandbox())
    assert not (tmp_path / "ran").exists()


async def test_a_file_that_cannot_be_copied_is_the_sandboxs_fault(tmp_path):
    with pytest.raises(SandboxFault, match="No such file"):
        await Sandbox().run("ann", "", [runs.Input("a", 1, (tmp_path / "gone").open)])
