import asyncio

import pytest

from sessions_core.lifecycle import LifecycleEvent
from sessions_core.session import SessionStopped
from tests.sessions_core.host import begin, settle


async def work(session, until):
    async with session.working():
        await until.wait()


async def test_a_session_announces_each_step_with_one_payload_type(host):
    async with host.registry.open("t") as session, session.working():
        pass
    states = ["starting", "started", "busy", "idle", "stopping", "stopped"]
    assert host.events == [LifecycleEvent(session.id, state) for state in states]


async def test_a_subscriber_that_raises_harms_neither_the_session_nor_other_subscribers(host, caplog):
    heard = []
    host.bus.subscribe(lambda event: 1 / 0)
    host.bus.subscribe(heard.append)
    async with host.registry.open("t") as session:
        pass
    assert [event.state for event in heard] == ["starting", "started", "stopping", "stopped"]
    assert str(session.id) in caplog.text


async def test_a_session_runs_once(host):
    async with host.registry.open("t") as session:
        second = await begin(session.run())
        assert "already run" in str(second.exception())
        assert session.state == "started"
    with pytest.raises(RuntimeError, match="already run"):
        await session.run()


async def test_two_sessions_of_one_agent_share_nothing(host):
    async with host.registry.open("a") as a, host.registry.open("b") as b:
        a.stream.advance(5)
        assert b.stream.generation == 0
        assert a.id.boot != b.id.boot


async def test_the_factory_returns_after_started(host):
    host.starting["t"].shut()
    starting = await begin(host.factory.start("t"))
    assert not starting.done()
    host.starting["t"].open()
    session = await starting
    assert host.states() == ["starting", "started"]
    await host.bus.stop(session.id)


async def test_a_start_that_fails_raises_and_is_never_announced_as_started(host):
    host.starting["t"].shut()
    starting = await begin(host.factory.start("t"))
    host.starting["t"].open(OSError("no disk"))
    with pytest.raises(OSError, match="no disk"):
        await starting
    assert host.states() == ["starting", "stopped"]


async def test_a_cancelled_start_leaves_no_session(host):
    host.starting["t"].shut()
    (await begin(host.factory.start("t"))).cancel()
    await settle()
    assert host.states() == ["starting", "stopped"]


async def test_every_stop_returns_after_stopped_even_if_another_is_cancelled(host):
    session = (await host.hold()).session
    host.saving["t"].shut()
    impatient, *stops = [await begin(host.bus.stop(session.id)) for _ in range(3)]
    impatient.cancel()
    await settle()
    assert not any(stop.done() for stop in stops)
    host.saving["t"].open()
    await asyncio.gather(*stops)
    await host.bus.stop(session.id)
    assert host.states() == ["starting", "started", "stopping", "stopped"]


async def test_a_stop_during_start_up_returns_after_stopped_and_fails_the_open(host):
    host.starting["t"].shut()
    waiter = await host.hold()
    stop = await begin(host.bus.stop(host.running()[0]))
    assert not stop.done()
    host.starting["t"].open()
    await stop
    assert host.states() == ["starting", "stopping", "stopped"]
    with pytest.raises(SessionStopped):
        await waiter.task


async def test_a_stop_ends_children_before_their_parent_and_nobody_else(host):
    parent, child, other = [(await host.hold(thread)).session for thread in ("parent", "child", "other")]
    host.saving["child"].shut()
    with parent.parenting(child):
        stop = await begin(host.bus.stop(parent.id))
        assert (parent.state, child.state) == ("stopping", "stopping")
        host.saving["child"].open()
        await stop
    assert host.steps[-2:] == ["save child", "save parent"]
    assert host.running() == [other.id]


async def test_a_former_child_outlives_its_parent(host):
    parent, child = [(await host.hold(thread)).session for thread in ("parent", "child")]
    with parent.parenting(child):
        pass
    await host.bus.stop(parent.id)
    assert host.running() == [child.id]


async def test_a_stop_waits_for_the_running_turn_and_refuses_the_waiting_one(host):
    session, done = (await host.hold()).session, asyncio.Event()
    await begin(work(session, done))
    waiting = await begin(work(session, done))
    stop = await begin(host.bus.stop(session.id))
    assert not stop.done()
    done.set()
    await stop
    assert isinstance(waiting.exception(), SessionStopped)
    assert host.states() == ["starting", "started", "busy", "stopping", "stopped"]
