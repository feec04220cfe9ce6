import asyncio

import pytest

from sessions_core.ids import SessionId
from sessions_core.leases import Closed
from tests.sessions_core.host import begin, settle


async def test_overlapping_opens_share_one_load_and_count_a_lease_each(host):
    host.loading["t"].shut()
    first, second = await host.hold(), await host.hold()
    host.loading["t"].open()
    third = await host.hold()
    assert first.session is second.session is third.session
    assert host.steps == ["load t", "start t"]
    assert host.refs() == {"t": 3}


@pytest.mark.parametrize("step", ["loading", "starting"])
async def test_a_failed_load_fails_every_waiter_and_the_next_open_tries_again(host, step):
    gate, error = getattr(host, step)["t"], OSError("no disk")
    gate.shut()
    waiters = [await host.hold(), await host.hold()]
    gate.open(error)
    await settle()
    assert [waiter.task.exception() for waiter in waiters] == [error, error]
    assert (host.refs(), host.running()) == ({}, [])
    assert (await host.hold()).session.state == "started"
    assert host.refs() == {"t": 1}


async def test_an_open_just_after_a_load_fails_does_not_inherit_the_failure(host):
    host.loading["t"].shut()
    waiter = await host.hold()
    host.loading["t"].open(OSError())
    await asyncio.sleep(0)
    assert not waiter.task.done()
    async with host.registry.open("t") as session:
        await settle()
        assert host.registry.live() == [(session, 1)]


async def test_a_waiter_cancelled_during_the_load_gives_up_only_its_own_count(host):
    host.loading["t"].shut()
    leaver, stayer = await host.hold(), await host.hold()
    await leaver.cancel()
    host.loading["t"].open()
    await settle()
    assert leaver.task.cancelled()
    assert stayer.session.state == "started"
    assert host.refs() == {"t": 1}


async def test_a_session_whose_waiters_all_left_is_unloaded(host):
    host.starting["t"].shut()
    for waiter in [await host.hold(), await host.hold()]:
        await waiter.cancel()
    host.starting["t"].open()
    await settle()
    assert host.steps == ["load t", "start t", "save t"]
    assert (host.refs(), host.running()) == ({}, [])


async def test_nobody_gets_a_partly_loaded_session(host):
    host.starting["t"].shut()
    first, second = await host.hold(), await host.hold()
    assert host.states() == ["starting"]
    assert (first.session, second.session, host.refs()) == (None, None, {})


async def test_a_slow_load_holds_up_no_other_thread(host):
    host.loading["slow"].shut()
    await host.hold("slow")
    await host.hold("quick")
    assert host.refs() == {"quick": 1}


async def test_closing_one_of_two_holders_keeps_the_other_working(host):
    leaver, stayer = await host.hold(), await host.hold()
    await leaver.release()
    async with stayer.session.working():
        assert host.refs() == {"t": 1}
    assert host.states() == ["starting", "started", "busy", "idle"]


async def test_releasing_a_lease_twice_does_nothing(host):
    other = await host.hold()
    lease = host.registry.open("t")
    await lease.__aenter__()
    for _ in range(2):
        await lease.__aexit__(None, None, None)
    assert host.registry.live() == [(other.session, 1)]


async def test_stopping_an_unknown_session_does_nothing(host):
    holder = await host.hold()
    await host.bus.stop(SessionId.new("helper", "t"))
    assert (holder.session.state, host.refs()) == ("started", {"t": 1})


async def test_a_holder_that_raises_gives_its_lease_back(host):
    with pytest.raises(KeyError):
        async with host.registry.open("t"):
            raise KeyError
    assert host.running() == []


async def test_the_last_release_returns_only_after_saving(host):
    holder = await host.hold()
    host.saving["t"].shut()
    await holder.release()
    assert not holder.task.done()
    host.saving["t"].open()
    await holder.task
    assert (host.steps[-1], holder.session.state) == ("save t", "stopped")


async def test_cancelling_the_last_release_does_not_cut_the_saving_short(host):
    old = await host.hold()
    host.saving["t"].shut()
    await old.release()
    await old.cancel()
    await host.hold()
    host.saving["t"].open()
    await settle()
    assert host.steps[2:] == ["save t", "load t", "start t"]


async def test_an_open_during_the_unload_gets_a_new_session_with_everything_saved(host):
    old = await host.hold()
    host.saving["t"].shut()
    await old.release()
    new = await host.hold()
    assert new.session is None
    host.saving["t"].open()
    await settle()
    assert host.steps == ["load t", "start t", "save t", "load t", "start t"]
    assert new.session.state == "started"
    assert new.session.id != old.session.id


async def test_a_failed_save_is_logged_and_the_thread_opens_again(host, caplog):
    old = await host.hold()
    host.saving["t"].shut()
    await old.release()
    host.saving["t"].open(OSError("no disk"))
    assert (await host.hold()).session.state == "started"
    assert f"{old.session.id} failed to stop cleanly" in caplog.text


async def test_a_load_that_waited_does_not_start_once_its_waiters_have_left(host):
    old = await host.hold()
    host.saving["t"].shut()
    await old.release()
    await (await host.hold()).cancel()
    host.saving["t"].open()
    await settle()
    assert host.steps == ["load t", "start t", "save t"]


async def test_releasing_a_stopped_session_leaves_its_successor_alone(host):
    old = await host.hold()
    await host.bus.stop(old.session.id)
    new = await host.hold()
    await old.release()
    assert host.registry.live() == [(new.session, 1)]
    assert new.session.state == "started"


async def test_shutdown_stops_sessions_side_by_side_and_waits_for_each(host):
    for thread in "ab":
        await host.hold(thread)
        host.saving[thread].shut()
    shutdown = await begin(host.registry.shutdown(60))
    assert host.states("a")[-1] == host.states("b")[-1] == "stopping"
    host.saving["b"].open()
    await settle()
    assert host.states("b")[-1] == "stopped"
    assert not shutdown.done()
    host.saving["a"].open()
    await shutdown
    assert host.running() == []


async def test_shutdown_refuses_new_sessions(host):
    await host.registry.shutdown(60)
    assert isinstance((await host.hold()).task.exception(), Closed)
    assert host.steps == []


async def test_shutdown_refuses_an_open_that_was_still_loading(host):
    host.starting["t"].shut()
    waiter = await host.hold()
    shutdown = await begin(host.registry.shutdown(60))
    host.starting["t"].open()
    await shutdown
    assert waiter.session is None
    assert isinstance(waiter.task.exception(), Closed)


async def test_a_load_that_waited_does_not_start_after_shutdown(host):
    old = await host.hold()
    host.saving["t"].shut()
    await old.release()
    waiter = await host.hold()
    shutdown = await begin(host.registry.shutdown(60))
    host.saving["t"].open()
    await shutdown
    assert host.steps == ["load t", "start t", "save t"]
    assert isinstance(waiter.task.exception(), Closed)


async def test_shutdown_keeps_to_its_budget_and_names_what_is_stuck(host, caplog):
    host.saving["stuck"].shut()
    host.loading["slow"].shut()
    stuck = await host.hold("stuck")
    await host.hold("slow")
    await host.registry.shutdown(0)
    assert caplog.messages == [
        f"Agent helper on thread stuck (boot {stuck.session.id.boot}) did not stop in time",
        "Thread slow was still loading at shutdown",
    ]
