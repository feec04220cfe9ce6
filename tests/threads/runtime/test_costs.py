"""What a turn costs, in statements. `make bench` measures the time."""

from unittest import mock

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from sessions_core.model import Usage
from sessions_core.ports import Outcome
from tests.support.stored import PROCESS, Running, answering, converse, new_thread
from threads.actions import turns
from threads.actions.prompts import prompt
from threads.log.deltas import append_deltas
from threads.models import Message
from threads.runtime.jobs import Jobs


def statements(work):
    with CaptureQueriesContext(connection) as captured:
        work()
    return len([query for query in captured if "SAVEPOINT" not in query["sql"]])


@pytest.mark.parametrize("streams", [1, 20])
def test_a_commit_is_three_statements_however_many_threads_stream(owner, streams):
    appends = [answering(new_thread(owner), owner).append("more") for _ in range(streams)]
    assert statements(lambda: append_deltas(appends)) == 3


def test_a_turn_takes_no_more_statements_in_a_long_thread(owner, thread, settings):
    settings.AGENTSITE_USER_LIMITS = False
    models = mock.Mock()
    models.for_chat.return_value.name = "scripted:model"

    def turn():
        prompt(thread, owner, "Hi")
        jobs = Jobs(PROCESS, models)
        job = jobs.prepare(jobs.claim(thread))
        with turns.claimed(job.claim) as change:
            turns.finish_turn(change, Outcome("end_turn", usage=Usage(1, 1)))

    converse(thread, owner, 1)
    short = statements(turn)
    converse(thread, owner, 20)
    assert statements(turn) == short <= 50


def test_deltas_keep_their_order_and_their_text(owner, thread):
    prompt(thread, owner, "Hi")
    running, texts = Running(thread), [f'{n}",\\u0000 😀\n' for n in range(30)]
    for text in texts:
        running.say(text)
    running.finish()
    assert Message.objects.get(role="assistant").text == "".join(texts)
