from uuid import uuid4

import pytest

from agentsite.accounts.models import Token
from tests.support.live import eventually
from tests.support.stored import share
from threads.actions.threads import rename_thread
from threads.live.consumer import SIGNED_OUT, TabConsumer
from threads.models import Role

BAD_FRAMES = [
    "{",
    "[]",
    "null",
    "{}",
    '{"type": 1}',
    '{"type": "dance"}',
    '{"type": "open"}',
    '{"type": "open", "thread": ["ID"]}',
    '{"type": "open", "thread": "ID", "after": "1"}',
    '{"type": "open", "thread": "ID", "after": true}',
    '{"type": "prompt", "thread": "ID"}',
    '{"type": "prompt", "thread": "ID", "text": 5}',
    '{"type": "prompt", "thread": "ID", "text": " "}',
    '{"type": "prompt", "thread": "ID", "text": "Hi", "if_busy": "shout"}',
    '{"type": "prompt", "thread": "ID", "text": "Hi", "client_id": {}}',
    '{"type": "prompt", "thread": "ID", "text": "' + "x" * 200_001 + '"}',
    '{"type": "cancel", "thread": "ID", "turn": 1}',
    '{"type": "ping", "ref": NaN}',
    '{"type": "ping", "ref": 1e999}',
    '{"type": "ping", "ref": ' + "9" * 5_000 + "}",
    '{"type": "ping", "ref": ' + "[" * 201 + "]" * 201 + "}",
    "[" * 100_000,
]


async def test_closing_one_tab_keeps_the_other_working(live, owner):
    thread = await live.thread(owner)
    leaving, staying = await live.tab(owner, thread), await live.tab(owner, thread)
    call = await live.answering(leaving, thread, "A")
    assert live.refs() == {thread: 3}
    await leaving.leave()
    call.answer("B")
    await staying.sees(thread, "AB", "complete")
    await live.answering(staying, thread, "Again")


async def test_closing_twice_or_something_unknown_releases_nothing_more(live, owner, thread):
    tab, _other = await live.tab(owner, thread), await live.tab(owner, thread)
    for id in (thread, thread, str(uuid4()), "no id"):
        assert (await tab.ask("close", id))["type"] == "ack"
    await tab.leave()
    assert live.refs() == {thread: 1}


async def test_a_close_releases_the_lease_and_the_thread_opens_again(live, owner, thread):
    tab = await live.tab(owner, thread)
    await tab.ask("close", thread)
    await live.refs_become({})
    await tab.open(thread)
    assert live.refs() == {thread: 1}


@pytest.mark.parametrize("ending", ["disconnect", "exception", "cancellation"])
async def test_a_consumer_that_ends_in_any_way_releases_all_it_held(live, owner, thread, monkeypatch, ending):
    tab = await live.tab(owner, thread, await live.thread(owner))
    if ending == "disconnect":
        await tab.leave()
    elif ending == "exception":
        monkeypatch.setattr(TabConsumer, "_handle", lambda *args: 1 / 0)
        await tab.socket.send_json_to({"type": "ping"})
        with pytest.raises(ZeroDivisionError):
            await tab.socket.future
    else:
        tab.socket.future.cancel()
    await eventually(tab.socket.future.done)
    assert (live.refs(), live.runtime.viewers.followers, live.runtime.viewers.credentials) == (
        {},
        set(),
        {},
    )


async def test_a_bad_frame_gets_an_error_and_the_socket_goes_on(live, owner, thread):
    tab = await live.tab(owner, thread)
    for text in BAD_FRAMES:
        await tab.socket.send_to(text.replace("ID", thread))
        assert (await tab.receive())["code"] == "invalid", text[:80]
    await tab.socket.send_to(bytes_data=b"\xff\xfe")
    assert (await tab.receive())["code"] == "invalid"
    assert (await live.look(thread, owner)).seq == 0
    await live.answering(tab, thread)


async def test_foreign_and_unknown_threads_get_the_same_answer(live, ann, thread):
    tab = await live.tab(ann)
    for id in (thread, str(uuid4()), "no id"):
        for kind in ("open", "prompt", "cancel"):
            error = await tab.ask(kind, id, text="Hi")
            assert (error["code"], error["thread"]) == ("not_found", id)
    assert len({frame["detail"] for frame in tab.frames}) == 1
    assert live.refs() == {}


async def test_a_viewer_reads_but_cannot_write(live, owner, ann, thread):
    await live.do(share, thread, owner, ann, Role.VIEWER)
    tab = await live.tab(ann, thread)
    for kind in ("prompt", "cancel"):
        assert (await tab.ask(kind, thread, text="Hi"))["code"] == "forbidden"


async def test_prompts_sent_in_a_burst_keep_their_order(live, owner, thread):
    tab = await live.tab(owner)
    texts = [str(number) for number in range(20)]
    for text in texts[:-1]:
        await tab.socket.send_json_to({"type": "prompt", "thread": thread, "text": text})
    await tab.ask("prompt", thread, text=texts[-1])
    assert [text for text, _ in (await live.look(thread, owner)).said if text] == texts


async def test_rapid_renames_reach_each_tab_once_and_settle_on_the_last(live, owner, thread):
    tabs = [await live.tab(owner, thread) for _ in range(2)]
    for title in "ABC":
        await live.do(rename_thread, thread, owner, title)
    for tab in tabs:
        await tab.until(lambda tab=tab: tab.viewers[thread].fields["title"] == "C")
        assert [frame["title"] for frame in tab.viewers[thread].of_type("thread.updated")] == list("ABC")


async def test_the_sidebar_hears_of_a_thread_that_is_not_open_but_only_a_members(live, owner, ann, thread):
    tab, outsider = await live.tab(owner), await live.tab(ann)
    await tab.ask("prompt", thread, text="Hi")
    await tab.until(lambda: tab.viewers[thread].of_type("sidebar.updated"))
    await outsider.ask("ping")
    assert [frame["type"] for frame in outsider.frames] == ["pong"]


async def test_a_revoked_credential_closes_its_socket_which_then_obeys_nothing(live, owner, thread):
    revoked = await live.tab(owner, thread)
    await live.do(Token.objects.all().delete)
    await live.tab(owner, thread)
    await live.runtime.tick.check_credentials()
    assert await revoked.socket.receive_output() == {"type": "websocket.close", "code": SIGNED_OUT}
    assert live.refs() == {thread: 1}
    await revoked.socket.send_json_to({"type": "prompt", "thread": thread, "text": "Still here"})
    await revoked.leave()
    assert (await live.look(thread, owner)).said == []
