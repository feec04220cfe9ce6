from datetime import timedelta

from django.utils import timezone

from sessions_core.ports import Failure, Outcome
from tests.support.stored import Running
from threads.automation.hooks import catch_up
from threads.automation.models import Schedule
from threads.models import Turn

DAILY = {"text": "Report", "cron": "0 9 * * *", "timezone": "Europe/Berlin"}
FAILURE = Outcome("error", Failure("model_failed", "The model is down."))


def make(person, kind, **fields):
    response = person.send("POST", f"{kind}/", fields)
    assert response.status_code == 201, response.json()
    return response.json() | {"path": f"{kind}/{response.json()['id']}/"}


def tick():
    while catch_up():
        pass


def fall_due(ago=timedelta()):
    Schedule.objects.exclude(next_at=None).update(next_at=timezone.now() - ago)
    tick()


def finish(outcome=None):
    Running(Turn.objects.active().get().thread_id).finish(outcome)


def runs(person, made):
    return [run for page in person.pages(f"{made['path']}runs/?limit=2") for run in page]


def statuses(person, made):
    return [run["status"] for run in runs(person, made)]
