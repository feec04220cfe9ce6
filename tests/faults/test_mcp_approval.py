import json
import shlex
import sys

import psutil

from tests.support.client import wait_for

COMMAND = shlex.join([sys.executable, "-m", "mcp_server_time"])
SET_UP = f"""
from threads.tools.actions import refresh_tools
from threads.models import Agent
from threads.tools.models import McpServer
server = McpServer.objects.create(name="time", command={COMMAND!r})
refresh_tools(server)
Agent.objects.get(name="default").mcp_servers.add(server)
"""
NOON = {"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"}


def time_servers(site):
    children = psutil.Process(site.process.pid).children(recursive=True)
    return [child for child in children if "mcp_server_time" in child.cmdline()]


def test_a_published_server_is_called_after_an_approval_that_spans_a_restart(own_site, model_server):
    site = own_site.start()
    ann = site.create_user("ann")
    made = site.run("shell", "--no-imports", "-c", SET_UP)
    assert made.returncode == 0, made.stderr

    thread = ann.new_thread()
    first = model_server.expect("noon in Tokyo").call("time__convert_time", NOON).finish()
    ann.prompt(thread, "What is UTC noon in Tokyo?")
    question = wait_for(lambda: ann.get(f"threads/{thread}/")["question"], "the approval")
    assert question["kind"] == "approval"
    assert "time__convert_time" in [tool["function"]["name"] for tool in first.request["tools"]]
    assert not time_servers(site)

    site.kill()
    site.start()
    waiting = ann.get(f"threads/{thread}/")
    assert (waiting["status"], waiting["question"]) == ("waiting", question)

    second = model_server.expect("noon in Tokyo")
    ann.post(f"threads/{thread}/answer/", question=question["id"], text="once")
    result = second.wait_asked().request["messages"][-1]
    assert json.loads(result["content"])["target"]["datetime"].endswith("T21:00:00+09:00")
    [server] = time_servers(site)
    second.send("Nine in the evening.").finish()

    parts = {part["type"]: part for part in ann.wait_idle(thread)[-1]["parts"]}
    assert parts["tool_call"]["approved_by"] == "ann"
    assert (parts["tool_result"]["content"], parts["tool_result"]["is_error"]) == (result["content"], False)
    assert parts["text"]["text"] == "Nine in the evening."

    assert site.stop() == 0
    assert not server.is_running()
