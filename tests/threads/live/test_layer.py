import asyncio

from threads.live.layer import HintLayer


async def joined(layer, group):
    channel = await layer.new_channel()
    await layer.group_add(group, channel)
    return channel


async def test_a_hint_reaches_each_member_of_its_group_once_and_nobody_else():
    layer = HintLayer()
    one, two, left = [await joined(layer, "a") for _ in range(3)]
    await layer.group_add("a", one)
    await layer.group_add("b", left)
    await layer.group_discard("a", left)
    await layer.group_send("a", {"n": 1})
    for channel in (one, two, left):
        await layer.send(channel, {"n": 2})
    assert [(await layer.receive(channel))["n"] for channel in (one, one, two, two, left)] == [1, 2, 1, 2, 2]


async def test_a_full_channel_drops_its_oldest_hint():
    layer = HintLayer(capacity=2)
    channel = await joined(layer, "a")
    for number in range(5):
        await layer.group_send("a", {"n": number})
    assert [await layer.receive(channel) for _ in range(2)] == [{"n": 3}, {"n": 4}]


async def test_a_cancelled_receiver_loses_no_hint_and_an_unused_channel_leaves_nothing():
    layer = HintLayer()
    channel = await joined(layer, "a")
    receiving = asyncio.create_task(layer.receive(channel))
    await asyncio.sleep(0)
    await layer.group_send("a", {"n": 1})
    receiving.cancel()
    await asyncio.wait([receiving])
    assert await layer.receive(channel) == {"n": 1}
    for _ in range(2):
        await layer.group_discard("a", channel)
    await layer.send(channel, {"n": 2})
    assert (layer._inboxes, layer._groups) == ({}, {})
