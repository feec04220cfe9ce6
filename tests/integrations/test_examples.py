import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support.client import PATIENCE

EXAMPLES = Path(__file__).parents[2] / "examples"


@contextmanager
def running(name, user, *arguments):
    site = {"AGENTSITE_URL": f"http://127.0.0.1:{user.port}", "AGENTSITE_TOKEN": user.token}
    command = [sys.executable, EXAMPLES / name, *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=os.environ | site, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def test_the_script_prints_the_answer_or_why_there_is_none(ann, model_server):
    model_server.expect("Why blue?").send("Scattering.").finish()
    with running("ask.py", ann, "Why blue?") as script:
        assert (script.stdout.read(), script.wait()) == ("Scattering.\n", 0)
    with running("ask.py", ann, " ") as script:
        assert "must not be blank" in script.stdout.read()
        assert script.wait() == 1


def test_the_bot_approves_only_the_named_tools_and_ends_with_the_thread(ann, model_server):
    thread = ann.new_thread(agent="guarded")
    model_server.expect("Look it up").call("search_threads", {"query": "sky"}).finish()
    model_server.expect("Look it up").call("read_thread", {"id": thread}).finish()
    ann.prompt(thread, "Look it up")
    with running("approver.py", ann, thread, "search_threads") as bot:
        assert bot.stdout.readline() == "Approved: search_threads\n"
        assert bot.stdout.readline() == "Left to a person: read_thread\n"
        calls = [part for part in ann.messages(thread)[-1]["parts"] if part["type"] == "tool_call"]
        assert [call.get("approved_by") for call in calls] == [ann.username, None]
        ann.delete(f"threads/{thread}/")
        assert bot.wait(PATIENCE) == 1
