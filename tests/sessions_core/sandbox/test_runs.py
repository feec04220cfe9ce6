import asyncio
import io
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import psutil

from sessions_core.sandbox.orders import Limits
from sessions_core.sandbox.runs import Input, Sandbox
from sessions_core.sandbox.self_test import self_test
from tests.sessions_core.test_pool import has_died
from tests.support.client import wait_for

ENDLESS = "import os, signal; open(f'{os.getpid()}.pid', 'w'); signal.pause()"
SERVER = f"""
import asyncio
from sessions_core.sandbox.runs import Sandbox
asyncio.run(Sandbox().run("ann", {ENDLESS!r}))
"""


def given(name, content):
    return Input(name, len(content), lambda: io.BytesIO(content))


def running_in(temporary):
    return int(wait_for(lambda: next(temporary.glob("*/files/*.pid"), None), "the code to start").stem)


def wait_until_gone(pid, temporary):
    wait_for(lambda: has_died(pid) and not any(temporary.iterdir()), "the process and its folder to go")


async def test_the_self_test_passes_here():
    assert await self_test(Sandbox()) == ""


async def test_new_and_changed_files_come_back_with_the_value_of_a_last_expression():
    code = """
import asyncio, os, shutil, sqlite3
open("changed", "w").write("new")
shutil.copy("same", "copy")
os.remove("deleted")
sqlite3.connect(":memory:").execute("select 1")
asyncio.run(asyncio.to_thread(print, "é"))
6 * 7
"""
    outcome = await Sandbox().run(
        "ann", code, [given(name, b"old") for name in ("same", "changed", "deleted")]
    )
    assert (outcome.report["output"], outcome.report["deleted"]) == ("é\n42\n", ["deleted"])
    assert dict(outcome.files) == {"changed": b"new", "copy": b"old"}


async def test_a_shown_figure_comes_back_once_and_documents_can_be_made():
    code = """
import os, docx, pandas as pd, matplotlib.pyplot as plt
table = pd.DataFrame({"n": [1, 4]})
table.plot(); plt.savefig("saved.png"); plt.show()
plt.plot([1]); plt.show()
plt.plot([2]); plt.savefig("print.pdf"); plt.show()
plt.plot([3]); plt.savefig("gone.png"); os.remove("gone.png"); plt.show()
plt.plot([4]); plt.savefig("bare"); plt.show()
table.to_excel("table.xlsx")
docx.Document().save("letter.docx")
"""
    outcome = await Sandbox().run("ann", code)
    assert outcome.report["output"] == ""
    assert {name: content[:2] for name, content in outcome.files} == {
        "saved.png": b"\x89P",
        "figure-1.png": b"\x89P",
        "print.pdf": b"%P",
        "figure-2.png": b"\x89P",
        "figure-3.png": b"\x89P",
        "bare.png": b"\x89P",
        "table.xlsx": b"PK",
        "letter.docx": b"PK",
    }


async def test_a_refused_shared_map_is_explained_and_the_ways_round_work(tmp_path):
    with closing(sqlite3.connect(tmp_path / "x.db")) as database:
        database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE t AS SELECT 42")

    async def output(code):
        files = [given("x.db", (tmp_path / "x.db").read_bytes())]
        start = "import mmap, sqlite3; file = open('x.db')\n"
        return (await Sandbox().run("ann", start + code, files)).report["output"]

    assert "?immutable=1" in await output("sqlite3.connect('x.db').execute('SELECT * FROM t')")
    refused = await output("mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)")
    assert ("ACCESS_COPY" in refused, "no network" in refused) == (True, False)
    ways_round = """
print(*sqlite3.connect('file:x.db?immutable=1', uri=True).execute('SELECT * FROM t'))
database = sqlite3.connect('x.db')
database.executescript('PRAGMA locking_mode=EXCLUSIVE; INSERT INTO t VALUES (7)')
print(*database.execute('SELECT * FROM t'))
mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)[:6]
"""
    assert await output(ways_round) == "(42,)\n(42,) (7,)\nb'SQLite'\n"


async def test_each_file_that_stays_behind_is_named_with_the_reason():
    code = "for name, size in zip('abcde', (9, 4, 4, 1, 1)): open(name, 'w').write('x' * size)"
    outcome = await Sandbox(Limits(files=2, file_bytes=5, result_bytes=6)).run("ann", code)
    assert [name for name, _content in outcome.files] == ["b", "d"]
    assert outcome.report["omitted"] == [["a", "too_large"], ["c", "too_much"], ["e", "too_many"]]


async def test_code_runs_at_low_priority_and_a_stop_leaves_nothing(temporary):
    run = asyncio.create_task(Sandbox().run("ann", ENDLESS))
    pid = await asyncio.to_thread(running_in, temporary)
    assert psutil.Process(pid).nice() >= min(psutil.Process().nice() + 4, 19)
    run.cancel()
    await asyncio.to_thread(wait_until_gone, pid, temporary)


def test_a_killed_server_leaves_nothing(temporary):
    with subprocess.Popen(
        [sys.executable, "-c", SERVER], env=os.environ | {"TMPDIR": str(temporary)}
    ) as server:
        try:
            pid = running_in(temporary)
        finally:
            server.kill()
    wait_until_gone(pid, temporary)
