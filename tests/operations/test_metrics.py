import json
import os
import re
import signal

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.client import next_frame, wait_for
from tests.support.services import Redis


def scrape(site, staff):
    page = site.fetch("/metrics", headers=staff.headers | {"Accept": "text/plain;version=0.0.4"})
    assert page.status == 200
    return {
        ":".join([sample.name.removeprefix("agentsite_"), *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(page.text)
        for sample in family.samples
    }


def wait_for_numbers(site, staff, numbers):
    wait_for(lambda: numbers.items() <= scrape(site, staff).items(), numbers)


def test_only_staff_read_the_numbers_of_turns_and_sessions(own_site, model_server):
    staff, ann = own_site.start().create_user(staff=True), own_site.create_user()
    assert own_site.fetch("/metrics").status == 401
    assert own_site.fetch("/metrics", headers=ann.headers).status == 403

    thread, reply = ann.new_thread(title="Counted"), model_server.expect("count me")
    with ann.socket() as tab:
        tab.send(json.dumps({"type": "open", "thread": thread}))
        next_frame(tab, "snapshot")
        ann.prompt(thread, "count me")
        for word in ("One", " two"):
            reply.send(word)
            next_frame(tab, "message.delta")
        busy = {"sessions": 1, "leases": 2, "turns_running": 1}
        wait_for_numbers(own_site, staff, busy | {"first_token_seconds_count": 1, "commit_seconds_count": 2})
        tab.send(json.dumps({"type": "cancel", "thread": thread}))
        next_frame(tab, "turn.finished")
    ann.prompt(thread, "and again")
    ended = {"turns_finished_total:cancelled": 1, "turns_finished_total:end_turn": 1}
    wait_for_numbers(own_site, staff, dict.fromkeys(busy, 0) | ended | {"queue_wait_seconds_count": 2})


@pytest.mark.skipif(bool(Redis.missing()), reason=Redis.missing() or "")
def test_workers_add_up_and_a_dead_one_leaves_its_counts_but_no_gauges(own_site, model_server):
    with Redis() as redis:
        own_site.settings |= {"REDIS_URL": redis.url, "TMPDIR": own_site.folder}
        staff = own_site.start("--workers", "2").create_user(staff=True)
        wait_for(lambda: own_site.log.count("is ready") == 2, "both workers", 60)
        first, second = map(int, re.findall(r"Worker (\d+) is ready", own_site.log))

        os.kill(second, signal.SIGSTOP)  # So that the first takes the turn.
        thread, reply = staff.new_thread(title="Counted"), model_server.expect("on the first worker")
        staff.prompt(thread, "on the first worker")
        reply.send("One")
        wait_for_numbers(own_site, staff, {"turns_running": 1, "sessions": 1, "first_token_seconds_count": 1})
        os.kill(first, signal.SIGKILL)
        os.kill(second, signal.SIGCONT)

        ended = {"turns_finished_total:interrupted": 1, "turns_finished_total:end_turn": 1}
        idle = {"turns_running": 0, "sessions": 0}
        wait_for_numbers(own_site, staff, ended | idle | {"first_token_seconds_count": 2})
