from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.utils import timezone

from threads.automation import actions, deliveries, firing
from threads.automation.models import Run, Schedule
from threads.models import Thread, Turn

pytestmark = pytest.mark.usefixtures("on_postgresql", "transactional_db")


class Killed(BaseException):
    pass


def side_by_side(work):
    def on_its_own_connection(number):
        try:
            return work(number)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(on_its_own_connection, range(4)))


def test_servers_that_race_and_die_start_each_schedule_once(owner, monkeypatch):
    for _ in range(12):
        actions.create_schedule(owner, {"text": "Go", "at": timezone.now().isoformat()})

    def die(schedule):
        raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(Schedule, "save", die)
        with pytest.raises(Killed):
            firing.fire_next()
    assert not Thread.objects.exists()
    assert sum(side_by_side(lambda _: len(list(iter(firing.fire_next, False))))) == 12
    assert (Turn.objects.count(), Run.objects.values("schedule").distinct().count()) == (12, 12)


def test_deliveries_that_race_share_one_thread_and_repeats_make_no_turn(owner):
    _, secret = actions.create_trigger(owner, {"text": "Triage", "key": "/id"})
    side_by_side(lambda number: deliveries.deliver(secret, b'{"id": 7}', str(number % 2)))
    assert (Thread.objects.count(), Turn.objects.count()) == (1, 2)
