import asyncio
import signal

import pytest

from tests.support.live import eventually
from tests.support.scripted_model import PATIENCE_SECONDS
from threads.live import bridge
from threads.live.layer import HintLayer
from threads.log.frames import Frame


@pytest.fixture
async def new_layer(redis):
    layers = []

    def new_layer(**options):
        layers.append(HintLayer(redis.url, **options))
        return layers[-1]

    yield new_layer
    redis.start().signal(signal.SIGCONT)
    for layer in layers:
        await layer.close()


async def member(layer, group):
    channel = await layer.new_channel()
    await layer.group_add(group, channel)
    return channel


async def heard(layer, channel):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while "probe" in (hint := await layer.receive(channel)):
            pass
        return hint


async def linked(sender, group, receiver, channel):
    """Joining is not announced, so this probes until a hint has crossed."""
    receiving = asyncio.create_task(receiver.receive(channel))
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not receiving.done():
            await sender.group_send(group, {"probe": True})
            await asyncio.wait([receiving], timeout=0.05)


async def test_hints_cross_in_order_and_reach_their_own_process_once(new_layer):
    here, there = new_layer(), new_layer()
    near, far = await member(here, "a"), await member(there, "a")
    await linked(there, "a", here, near)
    await here.group_discard("a", near)
    await here.group_add("a", near)
    await there.group_discard("a", far)
    await there.group_add("a", far)
    await linked(here, "a", there, far)
    hints = [{"frames": [Frame(seq, "message.delta", "é")]} for seq in (1, 2)]
    for hint in hints:
        await here.group_send("a", hint)
    for seq in (1, 2):
        assert await heard(there, far) == {"frames": [[seq, "message.delta", "é"]]}
    await there.group_send("a", {"last": True})
    assert [await heard(here, near) for _ in range(3)] == [*hints, {"last": True}]


async def test_sites_that_share_a_redis_do_not_hear_each_other(new_layer):
    here, there, stranger, its_peer = new_layer(), new_layer(), new_layer(prefix="b"), new_layer(prefix="b")
    ours, theirs = await member(there, "user.1"), await member(stranger, "user.1")
    await linked(here, "user.1", there, ours)
    await linked(its_peer, "user.1", stranger, theirs)
    await here.group_send("user.1", {"site": "a"})
    assert await heard(there, ours) == {"site": "a"}
    await its_peer.group_send("user.1", {"site": "b"})
    assert await heard(stranger, theirs) == {"site": "b"}


@pytest.mark.parametrize("fault", ["killed", "frozen"])
async def test_a_lost_redis_holds_up_nobody_and_every_group_is_rejoined(
    new_layer, redis, fault, caplog, monkeypatch
):
    monkeypatch.setattr(bridge, "ECHO_SECONDS", 0.1)
    monkeypatch.setattr(bridge, "SILENCE_SECONDS", 1.5)
    here, there = new_layer(), new_layer()
    before = await member(there, "before")
    await linked(here, "before", there, before)
    redis.kill() if fault == "killed" else redis.signal(signal.SIGSTOP)

    await eventually(lambda: caplog.text.count("Redis is away") >= 2)
    during, near = await member(there, "during"), await member(here, "local")
    for number in range(bridge.OUTBOX_HINTS + 10):
        await here.group_send("unwatched", {"n": number})
    await here.group_send("local", {"n": 1})
    assert await heard(here, near) == {"n": 1}
    assert len(here._bridge._outbox) == bridge.OUTBOX_HINTS
    assert caplog.text.count("Redis is away") == 2

    redis.start().signal(signal.SIGCONT)
    await linked(here, "during", there, during)
    await here.group_send("before", {"n": 2})
    assert await heard(there, before) == {"n": 2}
