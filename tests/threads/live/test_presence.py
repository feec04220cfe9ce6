import json
from unittest import mock

import pytest

from tests.support.stored import share
from threads.actions.members import remove_member
from threads.models import Role
from threads.runtime import presence


@pytest.fixture(autouse=True)
def by_hand(monkeypatch):
    monkeypatch.setattr(presence.Presence, "run", mock.AsyncMock())


async def announced(live):
    """The rosters of one pass, as (here, typing)."""
    with mock.patch.object(live.runtime.hints, "tell") as tell:
        await live.runtime.presence.announce()
    frames = [json.loads(call.args[1].text) for call in tell.call_args_list]
    return [(frame["here"], frame["typing"]) for frame in frames if frame["type"] == "presence"]


async def test_any_number_of_reports_make_one_frame_and_no_change_makes_none(live, owner, ann):
    thread = await live.thread(owner)
    await live.do(share, thread, owner, ann, Role.VIEWER)
    tabs = [await live.tab(user, thread) for user in (owner, ann) * 3]
    for expected in ([(["ann", "owner"], ["owner"])], []):
        for tab in tabs:
            await tab.ask("presence", thread, state="typing")
        assert await announced(live) == expected


async def test_typing_expires_and_whoever_is_removed_or_gone_is_no_longer_here(live, owner, ann, monkeypatch):
    thread = await live.thread(owner)
    await live.do(share, thread, owner, ann)
    hers, his = await live.tab(ann, thread), await live.tab(owner, thread)
    await his.ask("presence", thread, state="here")
    await hers.ask("presence", thread, state="typing")
    monkeypatch.setattr(presence, "monotonic", lambda: float("inf"))
    assert await announced(live) == [(["ann", "owner"], [])]
    await his.leave()
    assert await announced(live) == [(["ann"], [])]
    await live.do(remove_member, thread, owner, "ann")
    await live.refs_become({})
    assert await announced(live) == [([], [])]


async def test_nothing_is_announced_for_a_lone_member_an_outsider_or_a_bad_state(live, owner, ann):
    thread = await live.thread(owner)
    tab, outsider = await live.tab(owner, thread), await live.tab(ann)
    assert (await tab.ask("presence", thread, state="typing"))["type"] == "ack"
    assert (await tab.ask("presence", thread, state="dancing"))["code"] == "invalid"
    assert (await outsider.ask("presence", thread, state="here"))["code"] == "invalid"
    assert await announced(live) == []
