import asyncio

from sessions_core.seats import Line, Seats


def order_of(*entries):
    """An entry's first letter is its person, and one that ends with "!" is urgent."""
    line, order = Line(), []
    for entry in entries:
        line.add(entry, entry[0], urgent=entry.endswith("!"))
    while line:
        order.append(line.pop())
    return order


def test_people_are_served_in_turn_and_each_in_order():
    assert order_of("a1", "a2", "a3", "b1", "b2", "c1") == ["a1", "b1", "c1", "a2", "b2", "a3"]


def test_the_urgent_go_first():
    assert order_of("a1", "b1", "b!", "c!") == ["b!", "c!", "a1", "b1"]


def test_a_flood_of_urgent_entries_starves_nobody():
    assert order_of("a1!", "a2!", "a3!", "b1", "b2") == ["a1!", "b1", "a2!", "b2", "a3!"]


async def test_a_seat_passes_over_those_who_were_cancelled_before_or_after_their_call():
    seats = Seats(1)
    await seats.take("holder")
    before, after, last = [asyncio.create_task(seats.take(person)) for person in "abc"]
    await asyncio.sleep(0)
    before.cancel()
    seats.release()
    after.cancel()
    await asyncio.wait_for(last, 5)
    late = asyncio.create_task(seats.take("late"))
    await asyncio.sleep(0)
    assert [seats.waiting(person) for person in ("a", "b", "late")] == [0, 0, 1]
    late.cancel()
