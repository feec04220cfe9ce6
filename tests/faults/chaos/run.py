"""One run. The seed fixes the faults and their delays; what each one hits is up to the scheduler."""

import random
import signal
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from tests.faults.chaos.audit import Report
from tests.faults.chaos.load import Prompter, StreamingModel, Watcher
from tests.faults.chaos.node import Node
from tests.support.client import Client, wait_for
from tests.support.server import Site
from tests.support.services import Postgres, Redis
from threads.runtime.heartbeat import SILENCE

THREADS = 4
SETTLE_SECONDS = 60
FAULTS = {"kill -9 streaming": 11, "kill -9 recovering": 4, "kill -9 starting": 5, "SIGTERM": 1, "freeze": 2}


def run(folder, kills, seed, cluster=False, say=lambda line: None):
    report, chance = Report(), random.Random(seed)
    with ExitStack() as stack:
        nodes = _start_nodes(stack, Path(folder), cluster)
        user = nodes[0].site.create_user()
        clients = [Client(node.site.port, user.username, user.password, user.token) for node in nodes]
        threads = [user.new_thread(title="Chaos") for _ in range(THREADS)]
        watchers = [Watcher(clients, seed + n, threads, resumes=bool(n)) for n in range(3)]
        prompters = [Prompter(clients, seed + n, thread, watchers[0]) for n, thread in enumerate(threads)]
        for worker in (*watchers, *prompters):
            worker.start()
            stack.callback(_stop, [worker])

        while kills:
            [fault] = chance.choices(list(FAULTS), list(FAULTS.values()))
            node = chance.choice(nodes)
            if fault.startswith("kill") and not node.fresh:
                fault = "kill -9 streaming"
            _strike(fault, node, chance.random(), watchers, report, cluster)
            report.faults[fault] += 1
            kills -= fault.startswith("kill")
            say(f"{report.faults.total():4} {fault}")

        for node in nodes:
            node.wait_healthy()
        _stop(prompters)
        _settle(user, threads, watchers, report)
        _audit(user, prompters, watchers, report)
        for log in (node.site.log for node in nodes):
            if "Traceback" in log:
                report.problems.append(f"a server logged {log[log.index('Traceback') :][:4000]}")
    return report


def _start_nodes(stack, folder, cluster):
    model = stack.enter_context(StreamingModel())
    settings = {"AGENTSITE_DRAIN_SECONDS": 0.3, "AGENTSITE_SECRET_KEY": "chaos" * 12}
    if cluster:
        settings["DATABASE_URL"] = stack.enter_context(Postgres()).new_database()
        settings["REDIS_URL"] = stack.enter_context(Redis()).url
    nodes = [Node(Site(folder / name, model, **settings)) for name in ("ab" if cluster else "a")]
    for node in nodes:
        node.launch()
        stack.callback(node.kill)
    for node in nodes:
        node.wait_healthy()
    return nodes


def _strike(fault, node, moment, watchers, report, cluster):
    """`moment`, from 0 to 1, places the fault within its phase."""
    if fault == "kill -9 starting":
        time.sleep(max(0, node.launched_at + moment * node.start_seconds - time.monotonic()))
    elif fault == "kill -9 recovering":
        node.wait_healthy()
        time.sleep(moment * 0.1)
    else:
        node.wait_healthy()
        before = sum(watcher.deltas for watcher in watchers)
        with suppress(AssertionError):  # The audit tells which threads are stuck.
            wait_for(lambda: sum(watcher.deltas for watcher in watchers) > before, "text")
        time.sleep(moment * 0.8)

    node.assert_alive()
    if fault == "freeze":
        node.signal(signal.SIGSTOP)
        # In a cluster, about half of the freezes last until the other process has taken over.
        time.sleep(moment * (SILENCE.total_seconds() * 2 if cluster else 1))
        node.signal(signal.SIGCONT)
        return
    if fault != "SIGTERM":
        node.kill()
    elif (status := node.stop()) != 0:
        report.problems.append(f"SIGTERM ended a server with status {status}")
    node.launch()


def _stop(workers):
    for worker in workers:
        worker.stopping.set()
    for worker in workers:
        worker.join(SETTLE_SECONDS)


def _settle(user, threads, watchers, report):
    def heads():
        return [user.get(f"threads/{thread}/") for thread in threads]

    with suppress(AssertionError):
        wait_for(lambda: all(head["status"] == "idle" for head in heads()), "idle threads", SETTLE_SECONDS)
    final = heads()
    for head in final:
        if head["status"] != "idle":
            report.stranded += 1
            report.problems.append(f"thread {head['id']} is still {head['status']}")
    with suppress(AssertionError):
        wait_for(lambda: all(w.viewers[h["id"]].seq == h["seq"] for w in watchers for h in final), "viewers")
    _stop(watchers)


def _audit(user, prompters, watchers, report):
    everything, seen = [], {}
    for prompter in prompters:
        everything += (stored := _stored(user, prompter.thread))
        report.check_prompts(prompter.accepted, stored)
        report.check_answers(stored)
        for watcher in watchers:
            report.check_converged(watcher.viewers[prompter.thread].messages, stored)
    for watcher in watchers:
        for message_id, versions in watcher.seen.items():
            seen.setdefault(message_id, set()).update(versions)
    report.check_seen(seen, everything)
    for worker in (*prompters, *watchers):
        report.problems += worker.problems


def _stored(user, thread):
    messages, path = [], f"threads/{thread}/messages/"
    while path:
        page = user.get(path)
        messages = page["results"] + messages
        path = page["next"] and page["next"].partition("/api/v1/")[2]
    return messages
