import sys
from pathlib import Path
from unittest import mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.threads.runtime.agent import call_to, offered, results_in
from threads.actions.forks import fork_thread
from threads.attachments.storing import upload
from threads.code import state
from threads.models import Thread
from threads.runtime.toolsets import offered_tools

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The sandbox needs Linux.")

READ_ALL = "import os; {name: open(name).read() for name in sorted(os.listdir())}"


@pytest.fixture(autouse=True)
def untested(monkeypatch, settings, tmp_path):
    settings.AGENTSITE_CODE, settings.MEDIA_ROOT = True, tmp_path
    # Code runs at low priority, so on a busy machine the model's next request is long in coming.
    monkeypatch.setattr("tests.support.scripted_model.PATIENCE_SECONDS", 90)
    monkeypatch.setattr(state.findings, "fault", None)
    monkeypatch.setattr(state.findings, "font_lists", {})


@pytest.fixture
def python(live, owner):
    """Runs a turn with a step for each piece of code, and gives the results."""

    async def run(thread, *codes, **fields):
        tab = await live.tab(owner, thread)
        assert (await tab.ask("prompt", thread, text="Go", **fields))["type"] == "ack"
        for code in codes:
            (await live.model.next_call()).finish(calls=[call_to("run_python", code=code)])
        (await live.model.next_call()).answer("Done")
        await tab.until(lambda: tab.frames[-1]["type"] == "turn.finished")
        parts = (await live.look(thread, owner)).messages[-1]["parts"]
        return [part for part in parts if part["type"] == "tool_result"]

    return run


async def test_the_folder_has_the_uploads_and_earlier_results_also_in_a_fork(live, owner, python):
    thread = await live.thread(owner)
    notes = await live.do(upload, owner, SimpleUploadedFile("notes.txt", b"typed"))
    write = "import os; os.mkdir('out'); open('out/a.txt', 'w'); open('notes.txt', 'a').write(' and run')"
    made, read = await python(thread, write, READ_ALL, attachments=[str(notes.id)])
    assert {file["name"] for file in made["files"]} == {"notes.txt", "out_a.txt"}
    held = "{'notes (1).txt': 'typed', 'notes.txt': 'typed and run', 'out_a.txt': ''}\n"
    assert (read["content"].startswith(held), "files" in read) == (True, False)

    fork = str((await live.do(fork_thread, thread, owner)).thread_id)
    await live.do(Thread.objects.filter(id=thread).delete)
    assert (await python(fork, READ_ALL))[0]["content"].startswith(held)
    assert (await python(await live.thread(owner), READ_ALL))[0]["content"] == "{}"


async def test_a_subagent_and_its_parent_have_each_others_files(live, owner):
    thread = await live.thread(owner)
    step = await live.answering(await live.tab(owner, thread), thread)
    for call in (
        call_to("run_python", code="open('parent', 'w').write('1')"),
        call_to("spawn_agent", task="Copy it"),
        call_to("run_python", code="import shutil; shutil.copy('parent', 'child')"),
    ):
        step.finish(calls=[call])
        step = await live.model.next_call()
    step.answer("Copied")
    (await live.model.next_call()).finish(calls=[call_to("run_python", code=READ_ALL)])
    assert results_in(await live.model.next_call())[0].startswith("{'child': '1', 'parent': '1'}")


async def test_a_subagents_latest_files_are_in_its_parents_answer_and_in_a_fork(live, owner, python):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    (await live.answering(tab, thread)).finish(calls=[call_to("spawn_agent", task="Write")])
    for code in ("for n in 'abcdefghij': open(n, 'w').write('1')", "for n in 'ak': open(n, 'w').write('2')"):
        (await live.model.next_call()).finish(calls=[call_to("run_python", code=code)])
    (await live.model.next_call()).answer("Written")
    (await live.model.next_call()).answer("Done")
    await tab.until(lambda: tab.frames[-1]["type"] == "turn.finished")
    *_, result, _done = (await live.look(thread, owner)).messages[-1]["parts"]
    assert [file["name"] for file in result["files"]] == list("cdefghijak")
    assert result["content"].endswith("""These stay in the subagent's thread: "b".]""")

    fork = str((await live.do(fork_thread, thread, owner)).thread_id)
    await live.do(Thread.objects.filter(id=thread).delete)
    held = {"a": "2", **dict.fromkeys("cdefghij", "1"), "k": "2"}
    assert (await python(fork, READ_ALL))[0]["content"].startswith(str(held))


async def test_a_result_leaves_the_folder_only_when_later_code_rewrites_it(live, owner, python):
    thread = await live.thread(owner)
    tab = await live.tab(owner, thread)
    step = await live.answering(tab, thread)
    for texts in (["first"], ["twin", "twin"]):
        step.finish(calls=[call_to("run_python", code=f"open('a', 'w').write({text!r})") for text in texts])
        step = await live.model.next_call()
    step.answer("Done")
    await tab.until(lambda: tab.frames[-1]["type"] == "turn.finished")
    later = await live.do(upload, owner, SimpleUploadedFile("a", b"typed"))
    [read] = await python(thread, READ_ALL, attachments=[str(later.id)])
    assert read["content"].startswith("{'a': 'typed', 'a (1)': 'twin', 'a (2)': 'twin'}")


async def test_an_error_keeps_its_traceback_after_long_output_and_names_the_lost_file(live, owner, python):
    [result] = await python(await live.thread(owner), "open('half', 'w'); print('\\0' * 10**6)\n1 / 0")
    assert (result["is_error"], "files" in result) == (True, False)
    for words in ("[Left out here: ", "line 2", "ZeroDivisionError", 'Not kept, as the run failed: "half"'):
        assert words in result["content"]


async def test_after_a_failed_self_test_nothing_runs_and_the_tool_goes(live, owner, python, monkeypatch):
    monkeypatch.setattr(state, "self_test", mock.AsyncMock(return_value="No Landlock."))
    [result] = await python(await live.thread(owner), "6 * 7")
    assert (result["is_error"], "can't run on this server" in result["content"]) == (True, True)
    await python(await live.thread(owner))
    assert ["run_python" in offered(live.model.calls[step]) for step in (0, -1)] == [True, False]
    assert "run_python" in await live.do(offered_tools, None)


def test_the_admin_says_why_the_tool_is_off(admin_client, settings, monkeypatch):
    page = admin_client.get("/admin/").text
    assert "The sandbox for Python works." in page
    assert '<a href="/admin/threads/agent/">See Agents' in page
    monkeypatch.setattr(state.findings, "fault", "No <Landlock>.")
    assert "No &lt;Landlock&gt;." in admin_client.get("/admin/").text
    settings.AGENTSITE_CODE = False
    assert "AGENTSITE_CODE is off" in admin_client.get("/admin/").text


async def test_the_sandbox_is_tested_until_it_passes_and_then_warmed_once(monkeypatch):
    monkeypatch.setattr(state, "self_test", mock.AsyncMock(side_effect=["Disk full.", ""]))
    monkeypatch.setattr(state, "warm_up", mock.AsyncMock(side_effect=[{"fonts.json": "{}"}]))
    chore, seen = state.Preparing(None), []
    for _ in range(4):
        await chore.step()
        seen.append((state.why_off(), bool(state.sandbox().font_lists)))
    assert seen == [("Disk full.", False), ("", False), ("", True), ("", True)]


def test_the_sites_data_and_secrets_are_hidden(settings):
    secrets = (settings.AGENTSITE_DATA_DIR, settings.MEDIA_ROOT, Path.cwd() / ".env")
    assert set(map(str, secrets)) <= set(state.sandbox().hidden)
