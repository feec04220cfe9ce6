"""The `mcp` library's own client, against a running site."""

import asyncio

import pytest

from tests.support.files import indexed, stock_project
from tests.support.mcp_client import connected, use


@pytest.fixture(scope="module")
def ann(site):
    return site.create_user()


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_client_asks_an_agent_and_finds_the_stored_answer(site, ann, model_server, mode):
    model_server.expect(f"Fuse {mode}?").send(f"In the {mode}cellar.").finish()
    async with connected(f"{site.url}/mcp/", ann.token, mode) as client:
        tools = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
        assert (tools["ask_agent"].destructive_hint, tools["read_thread"].read_only_hint) == (True, True)
        asked = await use(client, "ask_agent", text=f"Fuse {mode}?")
        assert (asked["status"], asked["text"]) == ("finished", f"In the {mode}cellar.")
        [found] = (await use(client, "search_threads", query=f"{mode}cellar"))["results"]
    assert found["url"] == asked["url"] == f"{site.url}/t/{asked['thread']}/"
    assert ann.messages(asked["thread"])[-1]["text"] == asked["text"]


async def test_a_slow_a_waiting_and_a_failed_answer_each_say_where_to_come_back(site, ann, model_server):
    slow = model_server.expect("Paint it")
    async with connected(f"{site.url}/mcp/", ann.token) as client:
        asked = await use(client, "ask_agent", text="Paint it", wait_seconds=0)
        assert asked["status"] == "running"
        place = {"thread": asked["thread"], "prompt": asked["prompt"]}
        slow.call("ask_user", {"question": "Which colour?"}).finish()
        waiting = await use(client, "get_answer", **place)
        assert (waiting["status"], waiting["question"]["text"]) == ("waiting", "Which colour?")
        model_server.expect("Paint it").send("Blue it is.").finish()
        ann.post(f"threads/{asked['thread']}/answer/", question=waiting["question"]["id"], text="Blue")
        assert (await use(client, "get_answer", **place))["text"] == "Blue it is."
        model_server.expect("Break it").fail(400)
        failed = await use(client, "ask_agent", text="Break it", thread=asked["thread"])
        assert (failed["error"]["code"], failed["thread"]) == ("model_failed", asked["thread"])


async def test_calls_that_wait_hold_no_seat_and_end_with_a_stop(site, ann, model_server):
    replies = [model_server.expect(f"Held {number}") for number in range(4)]
    threads = [ann.new_thread(title="Held") for _reply in replies]
    async with connected(f"{site.url}/mcp/", ann.token) as client:
        calls = [use(client, "ask_agent", thread=id, text=f"Held {at}") for at, id in enumerate(threads)]
        waiting = asyncio.gather(*calls)
        for reply in replies:
            await asyncio.to_thread(reply.wait_asked)
        assert (await use(client, "list_agents"))["results"][0]["agent"] == "default"
        ann.post(f"threads/{threads[0]}/cancel/")
        for reply in replies[1:]:
            reply.send("Done").finish()
        stopped, *others = await waiting
    assert (stopped["reason"], [each["text"] for each in others]) == ("cancelled", ["Done"] * 3)


async def test_a_client_finds_a_passage_by_its_meaning_and_reads_the_file(site, ann):
    project = stock_project(ann, {"house.txt": b"The boiler is in the cellar."})
    indexed(ann, project)
    async with connected(f"{site.url}/mcp/", ann.token) as client:
        [hit] = (await use(client, "search_files", project=project, query="heating"))["results"]
        assert (await use(client, "read_file", file=hit["file"]))["text"] == "The boiler is in the cellar."
