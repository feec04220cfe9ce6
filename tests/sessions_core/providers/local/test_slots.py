from sessions_core.model import AssistantSays, Request, UserSays
from sessions_core.providers.local.slots import Slots


async def slot_for(slots, *conversation):
    async with slots.take(Request("", conversation)) as slot:
        return slot


async def test_a_conversation_returns_to_its_slot_and_a_new_one_takes_the_stalest():
    slots = Slots()
    a, b = await slot_for(slots, UserSays("a")), await slot_for(slots, UserSays("b"))
    assert await slot_for(slots, UserSays("b"), AssistantSays("!"), UserSays("more")) == b != a
    assert await slot_for(slots, UserSays("c")) == a


async def test_a_third_conversation_waits_but_a_title_does_not():
    slots, chat, title = Slots(), Request("", [UserSays("a")]), Request("", [], background=True)
    async with slots.take(chat) as first, slots.take(chat) as second, slots.take(title) as third:
        assert len({first, second, third}) == 3
        assert (slots.must_wait(chat), slots.must_wait(title)) == (True, False)
