"""Schedules fall due while two servers are killed at random. Each must start exactly one turn."""

import argparse
import random
import secrets
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psycopg

from tests.faults.chaos.model import BusyModel
from tests.faults.chaos.node import Node
from tests.support.client import Client, wait_for
from tests.support.server import Site
from tests.support.services import Postgres, Redis

OWNERS = 4
CREATE_OWNERS = f"""
import json
from agentsite.accounts.models import Token, User
print(json.dumps([Token.issue(User.objects.create(username=f"owner{{n}}")) for n in range({OWNERS})]))
"""
WAVE = 10
"""So many fall due at one moment, which makes the servers contend for them."""
FIRING = (
    "SELECT count(*) FROM pg_locks WHERE relation = 'threads_schedule'::regclass AND mode = 'RowShareLock'"
)
# Continuations are left out: each goes on with a turn that a kill cut off.
AUDIT = """
SELECT
  (SELECT count(*) FROM threads_message m WHERE m.role = 'user' AND m.parts->0->>'text' = s.text),
  (SELECT count(*) FROM threads_turn t JOIN threads_message m ON m.turn_id = t.id
    WHERE m.role = 'user' AND m.parts->0->>'text' = s.text AND t.claimed_at IS NOT NULL),
  (SELECT count(*) FROM threads_run r WHERE r.schedule_id = s.id)
FROM threads_schedule s
"""


def main():
    options = parse_options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Unwinds, so that no server is left running.
    print(f"seed {options.seed}", flush=True)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="agentsite-chaos-")))
        url = stack.enter_context(Postgres()).new_database()
        shared = {"DATABASE_URL": url, "REDIS_URL": stack.enter_context(Redis()).url}
        model = stack.enter_context(BusyModel())
        nodes = [stack.enter_context(Node(new_site(folder / name, model, shared))) for name in "ab"]
        for node in nodes:
            node.launch()
            node.wait_healthy()
        database = stack.enter_context(psycopg.connect(url, autocommit=True))
        make_schedules(nodes[0], options)
        figures = kill_while_due(nodes, database, random.Random(options.seed))
        figures |= audit(nodes, database)
    for name, figure in figures.items():
        print(f"{name}: {figure}")
    exact = ("schedules with exactly one turn", "threads", "turns, without continuations")
    return int(any(figures[name] != options.schedules for name in exact) or figures["tracebacks"] > 0)


def parse_options():
    parser = argparse.ArgumentParser(prog="make chaos-schedules", description=__doc__)
    add = parser.add_argument
    add("--schedules", type=int, default=200, help="how many (default: 200)")
    add("--seconds", type=float, default=90, help="over which they fall due (default: 90)")
    add("--seed", type=int, default=secrets.randbelow(10**6), help="repeats a run's choices")
    if reason := Postgres.missing() or Redis.missing():
        parser.error(reason)
    return parser.parse_args()


def new_site(folder, model, shared):
    site = Site(
        folder, model, AGENTSITE_SECRET_KEY="chaos" * 12, PYTHONPATH=Path(__file__).parents[3], **shared
    )
    site.settings["OPENAI_API_KEY"] = site.port
    site.data_dir.mkdir()
    return site


def make_schedules(node, options):
    owners = [Client(node.site.port, None, None, token) for token in node.evaluate(CREATE_OWNERS)]
    first = datetime.now(UTC) + timedelta(seconds=2 + options.schedules / 20)
    for number in range(options.schedules):
        at = first + timedelta(seconds=options.seconds * (number - number % WAVE) / options.schedules)
        owners[number % OWNERS].post("schedules/", name="Chaos", text=f"Talk {number}", at=at.isoformat())


def kill_while_due(nodes, database, chance):
    """Most kills wait for a transaction that holds a schedule's lock, which is where they could do harm."""
    figures = Counter()
    while count(database, "SELECT count(*) FROM threads_schedule WHERE next_at IS NOT NULL"):
        victims = chance.choice([nodes[:1], nodes[1:], nodes])
        for node in victims:
            node.wait_healthy()
        is_aimed = chance.random() < 0.8
        give_up = time.monotonic() + (6 if is_aimed else chance.random() * 2)
        while time.monotonic() < give_up and not (is_aimed and count(database, FIRING)):
            time.sleep(0.005)
        time.sleep(chance.random() * 0.2)
        for node in victims:
            _, firing = node.end(signal.SIGKILL, lambda: count(database, FIRING))
            figures["kills"] += 1
            figures["kills while a schedule was locked"] += bool(firing)
        for node in victims:
            node.launch()
    return dict(figures)


def audit(nodes, database):
    for node in nodes:
        node.wait_healthy()
    going = "SELECT count(*) FROM threads_run WHERE status = 'running'"
    wait_for(lambda: not count(database, going), "the runs to end", 120)
    found = database.execute(AUDIT).fetchall()
    statuses = database.execute("SELECT status, count(*) FROM threads_run GROUP BY status").fetchall()
    logs = [node.site.log for node in nodes if "Traceback" in node.site.log]
    for log in logs:
        print(log[max(0, log.index("Traceback") - 200) :][:4000])
    return {
        "schedules": len(found),
        "schedules with exactly one turn": found.count((1, 1, 1)),
        "threads": count(database, "SELECT count(*) FROM threads_thread"),
        "turns, without continuations": count(
            database, "SELECT count(*) FROM threads_turn WHERE continuations = 0"
        ),
        "continuations": count(database, "SELECT count(*) FROM threads_turn WHERE continuations > 0"),
        **{f"runs {status}": number for status, number in statuses},
        "tracebacks": len(logs),
    }


def count(database, query):
    return database.execute(query).fetchone()[0]


if __name__ == "__main__":
    sys.exit(main())
