"""Whatever is shared serves people in turn, Stop first."""

import asyncio
import threading
from functools import partial
from types import SimpleNamespace

import pytest
from django.db import connection, connections
from django.test.utils import CaptureQueriesContext

from sessions_core.leases import Closed
from sessions_core.seats import working_for
from tests.support.live import Gate, eventually
from threads.actions.prompts import prompt
from threads.log.writer_lock import Guest, WriterLock
from threads.refusals import NotFound, RateLimited
from threads.runtime import request_seats
from threads.runtime.lanes import Lane, WriteLane, _discard


@pytest.fixture
def gate():
    gate = threading.Event()
    yield gate
    gate.set()


def start(person, coroutine, urgent=False):
    with working_for(person, urgent=urgent):
        return asyncio.create_task(coroutine)


@pytest.mark.parametrize("kind", [Lane, WriteLane])
async def test_one_persons_line_at_a_lane_delays_another_by_one_turn(transactional_db, kind, gate):
    lane, order, reached = kind("test", 1), [], threading.Event()
    tasks = [start("holder", lane(lambda: (reached.set(), gate.wait())))]
    await eventually(reached.is_set)
    tasks += [start(person, lane(order.append, person)) for person in "aaab"]
    await asyncio.sleep(0)
    gate.set()
    await asyncio.gather(*tasks)
    await lane.aclose(5)
    assert order == list("abaa")


async def test_a_stop_needs_no_free_seat_at_the_write_lane(transactional_db, gate):
    lane = WriteLane("test", 1)
    held = [start("ann", lane(gate.wait)) for _ in range(3)]
    assert await asyncio.wait_for(start("ann", lane(str, "stopped"), urgent=True), 10) == "stopped"
    gate.set()
    await asyncio.gather(*held)
    await lane.aclose(5)


async def test_the_sqlite_writer_goes_to_a_stop_and_then_to_people_in_turn():
    lock, order, writers = WriterLock(), [], []

    def write(person):
        with lock.held(person, urgent=person == "!"):
            order.append(person)

    with lock.held("holder"):
        for person in "aaab!":
            writers.append(asyncio.create_task(asyncio.to_thread(write, person)))
            await eventually(lambda: sum(map(lock.waiting, "ab!")) == len(writers))
    await asyncio.gather(*writers)
    assert order == list("!abaa")


async def test_one_persons_slow_requests_leave_seats_for_others_and_for_their_own_stop(
    transactional_db, gate
):
    seats, running = request_seats.RequestSeats(), []

    def slow():
        running.append(threading.get_ident())
        gate.wait()

    held = [asyncio.create_task(seats.run(slow, "ann")) for _ in range(30)]
    async with asyncio.timeout(10):
        assert await seats.run(partial(str, "listed"), "bob") == "listed"
        assert await seats.run(partial(str, "stopped"), "ann", urgent=True) == "stopped"
    await eventually(lambda: len(running) == request_seats.SEATS_OF_ONE_PERSON)
    gate.set()
    await asyncio.gather(*held)
    assert len(set(running)) <= request_seats.SEATS


async def test_requests_that_wait_without_their_seats_hold_up_nobody(transactional_db, gate):
    seats, waiting = request_seats.RequestSeats(), []

    def wait():
        request_seats.leave_seat()
        waiting.append(1)
        gate.wait()

    held = [asyncio.create_task(seats.run(wait, "ann")) for _ in range(request_seats.SEATS + 1)]
    await eventually(lambda: len(waiting) == len(held))
    gate.set()
    await asyncio.gather(*held)


async def test_waiting_commands_are_capped_for_a_person_and_never_keep_out_a_stop(
    live, owner, ann, monkeypatch, settings
):
    settings.AGENTSITE_USER_LIMITS = True
    monkeypatch.setattr("threads.live.consumer.MAX_WAITING_COMMANDS", 1)
    thread, anns = await live.thread(owner), await live.thread(ann)
    first, second, other = await live.tab(owner), await live.tab(owner), await live.tab(ann)
    live.runtime.lanes.write = gate = Gate(live.runtime.lanes.write)
    asked = [asyncio.create_task(first.ask("read", thread))]
    await gate.reached()
    assert (await second.ask("read", thread))["code"] == "busy"
    asked += map(asyncio.create_task, [second.ask("cancel", thread), other.ask("read", anns)])
    await eventually(lambda: live.runtime.viewers.waiting_commands.total() == 3)
    gate.open()
    assert [reply["type"] for reply in await asyncio.gather(*asked)] == ["ack"] * 3
    assert (await second.ask("read", thread))["type"] == "ack"


async def test_without_limits_for_users_each_socket_has_its_own_cap(live, owner, monkeypatch):
    monkeypatch.setattr("threads.live.consumer.MAX_WAITING_COMMANDS", 1)
    thread, first, second = await live.thread(owner), await live.tab(owner), await live.tab(owner)
    live.runtime.lanes.write = gate = Gate(live.runtime.lanes.write)
    held = asyncio.create_task(first.ask("read", thread))
    await gate.reached()
    other = asyncio.create_task(second.ask("read", thread))
    await asyncio.wait([other], timeout=0.1)
    gate.open()
    assert [reply["type"] for reply in await asyncio.gather(held, other)] == ["ack"] * 2


def test_a_guest_leaves_the_lock_free_for_as_long_as_a_poller_sleeps(monkeypatch):
    now, slept = [100.0], []
    clock = SimpleNamespace(monotonic=lambda: now[0], sleep=slept.append)
    monkeypatch.setattr("threads.log.writer_lock.time", clock)
    guest = Guest()
    for held in (0.02, 3, 0):
        with guest.turn():
            now[0] += held
    assert slept == pytest.approx([0, 0.025, 0.105])


def test_a_prompt_past_the_rate_is_refused_without_a_transaction(thread, owner, ann, settings):
    settings.AGENTSITE_USER_LIMITS, settings.AGENTSITE_TURNS_PER_MINUTE = True, 1
    first = prompt(thread, owner, "Hi", client_id="1")
    with CaptureQueriesContext(connection) as queries, pytest.raises(RateLimited):
        prompt(thread, owner, "More")
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert prompt(thread, owner, "Hi", client_id="1").message == first.message
    with pytest.raises(NotFound):
        prompt(thread, ann, "Mine?")


async def test_a_closed_lane_says_that_the_process_is_stopping():
    lane = Lane("closing", 1)
    await lane.aclose(1)
    with pytest.raises(Closed):
        await lane(bool)


@pytest.mark.database
async def test_a_lane_sets_up_each_connection_that_it_gets(transactional_db):
    def setting():
        with connection.cursor() as cursor:
            cursor.execute(
                {"sqlite": "PRAGMA busy_timeout", "postgresql": "SHOW lock_timeout"}[connection.vendor]
            )
            return str(cursor.fetchone()[0]).removesuffix("ms")

    lane = Lane("set", 1, {"sqlite": "PRAGMA busy_timeout = 77", "postgresql": "SET lock_timeout = 77"})
    try:
        assert await lane(setting) == "77"
        await lane(lambda: _discard(connections["default"]))
        assert await lane(setting) == "77"
    finally:
        await lane.aclose(1)
