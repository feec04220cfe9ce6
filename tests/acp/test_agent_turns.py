import json

import pytest
from acp import schema

from sessions_core.acp import AgentSpec
from sessions_core.acp.briefing import Briefing
from sessions_core.acp.tokens import usage_of
from sessions_core.model import Image, Usage
from sessions_core.ports import Entry, File, TurnInput
from sessions_core.programs import INHERITED
from tests.acp.acp_agent import KEY, call, progress
from tests.support.stored import share
from threads.actions.prompts import prompt
from threads.actions.threads import set_agent
from threads.models import Thread, Turn


async def test_text_calls_plan_and_usage_become_the_threads_own_in_order(live, acp_agent, owner):
    chat = await acp_agent.chat()
    diff = {"type": "diff", "path": "/a.py", "oldText": "same\nold\nend", "newText": "same\nnew\nend"}
    entries = [{"content": "Edit", "status": "in_progress", "priority": "high"}]
    usage = {"totalTokens": 30, "inputTokens": 10, "outputTokens": 20}
    answer = await chat.run(
        ["think", "Hm"],
        call("1", "Edit"),
        ["say", "Mean\0while"],
        progress("1", title="Edit a.py", rawInput={"path": "/a.py"}, content=[diff]),
        ["update", {"sessionUpdate": "plan", "entries": entries}],
        ["update", {"sessionUpdate": "from_the_future"}],
        progress("1", status="completed"),
        call("1", "Test", status="failed", rawOutput="x" * 20_005),
        ["update", {"sessionUpdate": "usage_update", "used": 5, "size": 100}],
        progress("2", status="completed"),
        call("2", "Announced late"),
        ["count", 300],
        ["end", {"stopReason": "max_turn_requests", "usage": usage}],
    )
    thought, edit, text, edited, test, tested, late, _, counted = answer["parts"]
    assert (thought, text["text"]) == ({"type": "reasoning", "text": "Hm"}, "Mean\ufffdwhile")
    assert (edit["name"], json.loads(edit["arguments"])) == ("Edit a.py", {"path": "/a.py"})
    assert (edited["content"], edited["is_error"]) == ("/a.py\n same\n-old\n+new\n end", False)
    assert edit["id"] == edited["id"] != test["id"] == tested["id"]
    assert tested["is_error"]
    assert late["name"] == "Announced late"
    assert tested["content"].endswith("x\n[Cut off here: 5 more characters.]")
    assert counted["text"].split() == [str(number) for number in range(300)]
    assert chat.viewer.fields["plan"] == [{"content": "Edit", "status": "in_progress"}]
    assert chat.viewer.fields["context"] == {"used": 5, "window": 100}
    turn = await live.do(Turn.objects.get)
    assert (turn.reason, turn.model, turn.input_tokens, turn.output_tokens) == (
        "max_steps",
        "acp:coder",
        10,
        20,
    )

    await live.do(set_agent, chat.thread, owner, "default")
    await chat.start()
    step = (await live.model.next_call()).request.conversation[1]
    assert [step.calls[0]["name"], step.results[0]["name"]] == ["Edit_a_py"] * 2


async def test_it_gets_no_files_terminal_servers_or_secrets_and_its_own_key_is_hidden(acp_agent, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "the site's own")
    answer = await (await acp_agent.chat()).run(
        ["request", "fs/read_text_file", {"path": str(acp_agent.folder / "a")}],
        ["request", "fs/write_text_file", {"path": str(acp_agent.folder / "a"), "content": ""}],
        ["request", "terminal/create", {"command": "true"}],
        ["say", KEY[:9]],
        ["say", f"{KEY[9:]} sk-"],
        call("1", KEY, status="completed", rawInput={"key": KEY}, rawOutput=KEY),
    )
    assert answer["text"] == "-32601 -32601 -32601 [hidden] sk-"
    assert KEY not in json.dumps(answer)
    [env], [greeting] = acp_agent.entries("env"), acp_agent.heard("initialize")
    assert {name: env[name] for name in env if name not in INHERITED} == {"AGENT_KEY": KEY}
    offered = {"fs": {"readTextFile": False, "writeTextFile": False}, "terminal": False}
    assert greeting["clientCapabilities"] == offered
    assert acp_agent.heard("session/new") == [{"cwd": str(acp_agent.folder), "mcpServers": []}]


async def test_it_is_told_instructions_once_and_then_only_what_is_new(live, acp_agent, owner, ann):
    await acp_agent.define(instructions="Be brief.")
    chat = await acp_agent.chat()
    await chat.run()
    assert acp_agent.told == ["Instructions:\n\nBe brief.", "Hello"]
    await live.do(share, chat.thread, owner, ann)
    await chat.run()
    assert acp_agent.told == ["owner: Hello"]
    await live.do(lambda: Thread.objects.update(instructions="In Dutch."))
    other = await live.thread(owner)
    await live.do(share, other, owner, ann)
    await chat.do(prompt, "And this?", mentions=[other])
    await chat.finished()
    news, asked = acp_agent.told
    assert news.endswith("replace the earlier ones:\n\nBe brief.\n\nIn Dutch.")
    assert asked.startswith("Summary of the thread “Titled”")
    assert len(acp_agent.heard("session/new")) == 1


async def test_documents_go_as_text_and_images_only_to_an_agent_that_takes_them():
    files = [File("a.txt", "Contents"), File("b.jpg", image=Image("image/jpeg", b"123"))]
    history = [Entry("1", "user", [], files=files), Entry("2", "assistant", [])]
    briefing = Briefing(AgentSpec("coder", (), ""), TurnInput(None, "", history))
    text, image = await briefing.afresh(None, sees=True)
    assert "<file>\nContents\n</file>" in text.text
    assert (image.data, image.mime_type) == ("MTIz", "image/jpeg")
    assert briefing.losses == []
    [text] = await briefing.afresh(None, sees=False)
    assert '"b.jpg". It is left out' in text.text
    [loss] = briefing.losses
    assert "didn't get “b.jpg”" in loss


async def test_a_commands_output_in_pieces_is_joined_hidden_and_cut(acp_agent):
    def printed(id, data, **fields):
        return progress(id, _meta={"terminal_output_delta": {"data": data, "terminal_id": id}}, **fields)

    terminal = [{"type": "terminal", "terminalId": "1"}]
    answer = await (await acp_agent.chat()).run(
        call("1", "env", content=terminal),
        printed("1", f"KEY={KEY[:9]}"),
        printed("1", f"{KEY[9:]} sk-", status="completed"),
        call("2", "yes"),
        printed("2", "y" * 15_000),
        printed("2", "y" * 15_000, status="completed"),
    )
    short, long = [part["content"] for part in answer["parts"] if part["type"] == "tool_result"]
    assert short == "KEY=[hidden] sk-"
    assert long == "y" * 20_000 + "\n[Cut off here: 10,000 more characters.]"


async def test_a_plan_that_is_cut_says_so_once(acp_agent):
    entries = [{"content": "Step", "status": "pending", "priority": "low"}] * 51
    plan = ["update", {"sessionUpdate": "plan", "entries": entries}]
    answer = await (await acp_agent.chat()).run(plan, plan, ["say", "Planned"])
    assert [part["type"] for part in answer["parts"]] == ["notice", "text"]


@pytest.mark.parametrize(
    ("agent", "counts", "expected"),
    [
        ("claude-agent-acp", (1050, 100, 50, None, 800, 100), Usage(1000, 50, 800, 100)),
        ("claude-agent-acp", (1050, 900, 50, None, 100, 0), Usage(1000, 50, 100)),
        ("codex-acp", (1050, 200, 50, 20, 800, 0), Usage(1000, 50, 800)),
        ("codex-acp", (1050, 980, 50, 20, 20, 0), Usage(1000, 50, 20)),
        ("gemini-cli", (1030, 1000, 30, 20, 800, None), Usage(1000, 50, 800)),
        ("all apart", (1050, 200, 30, 20, 800, None), Usage(1000, 50, 800)),
        ("no total", (0, 100, 50, None, 900, None), Usage(1000, 50, 900)),
        ("absurd", (0, 1, 10**30, None, 10**30, 10**30), Usage(10**9, 10**9, 10**9)),
    ],
)
def test_cached_tokens_are_a_part_of_the_input_however_the_agent_counts(agent, counts, expected):
    names = ("total", "input", "output", "thought", "cachedRead", "cachedWrite")
    used = schema.Usage.model_validate({f"{name}Tokens": n for name, n in zip(names, counts, strict=True)})
    assert usage_of(used, agent) == expected
