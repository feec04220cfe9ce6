import json

from tests.acp.acp_agent import Logs, ask, command, script
from tests.support.client import Client, wait_for

DEFINE = """
from agentsite.accounts.models import Token, User
from threads.models import Agent
Agent.objects.create(name="coder", title="Coder", command={!r}, folder={!r})
print(Token.issue(User.objects.create(username="ann")))
"""


def test_a_thread_goes_on_in_its_session_after_the_server_is_killed(own_site, tmp_path):
    logs, site = Logs(tmp_path / "work"), own_site.start()
    logs.folder.mkdir()
    made = site.run("shell", "--no-imports", "-c", DEFINE.format(command("load"), str(logs.folder)))
    assert made.returncode == 0, made.stderr
    ann = Client(site.port, "ann", "", made.stdout.split()[-1])
    thread = ann.new_thread(agent="coder", title="Work")
    text = script(["say", "Aardvark"], ask("1", "Run"), ["hang"])
    assert ann.request("POST", f"threads/{thread}/messages/?wait=60", {"text": text}).status == 202
    assert ann.get(f"threads/{thread}/")["status"] == "waiting"

    site.kill()
    wait_for(lambda: not logs.alive, "the agent to see the end of its input")
    site.start()
    said = [(message["text"], message["status"]) for message in ann.wait_idle(thread)]
    assert said[1:] == [("Aardvark", "interrupted"), ("Heard.", "complete")]
    assert ann.get(f"threads/{thread}/")["question"] is None
    assert logs.heard("session/load")[0]["sessionId"] == logs.heard("session/prompt")[0]["sessionId"]
    assert logs.told[0] == text
    assert "cut off" in logs.told[1]
    assert [found["id"] for found in ann.get("threads/?search=heard")["results"]] == [thread]
    assert ann.get("threads/?search=unspoken")["results"] == []

    def complete(text):
        body = json.dumps({"model": "coder", "messages": [{"role": "user", "content": text}]})
        return site.fetch(
            "/v1/chat/completions", "POST", body, ann.headers | {"Content-Type": "application/json"}
        )

    assert complete("Hello").json()["choices"][0]["message"]["content"] == "Heard."
    assert "waits for a person" in complete(text).json()["error"]["message"]
    assert not {"OPENAI_API_KEY", "AGENTSITE_DATA_DIR"} & {
        name for env in logs.entries("env") for name in env
    }
    logs.assert_valid()
