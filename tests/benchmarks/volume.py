"""The thread list and searches on a full site, against the same on a site of 10,000 messages.

A site grows in two ways, and the full one has done both: it has more people with 1,000 messages each, and one
person who wrote a tenth of everything. On the small site, a tenth is what everybody has.
"""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from tests.benchmarks.figures import Figure
from tests.benchmarks.prose import RARE, vocabulary
from tests.benchmarks.stocked import medians, milliseconds, settle, stock
from tests.support.server import Site
from tests.support.services import Postgres

SMALL = 10_000
THREAD, THREADS_EACH = 20, 50
FACTOR = 3


def volume(options):
    with tempfile.TemporaryDirectory(prefix="agentsite-volume-") as folder, Postgres() as postgres:
        sizes = {"small": SMALL, "full": options.messages}
        pairs = {
            "SQLite": [Site(Path(folder, f"sqlite-{size}")) for size in sizes],
            "PostgreSQL": [Site(Path(folder, size), DATABASE_URL=postgres.new_database()) for size in sizes],
        }
        with ThreadPoolExecutor() as pool:
            people = [population(messages) for messages in sizes.values()]
            stocks = {database: pool.map(stock, pair, people) for database, pair in pairs.items()}
        for database, (small, full) in pairs.items():
            (few, _), (many, size) = stocks[database]
            label = f"{database}, {options.messages:,} messages"
            yield Figure(f"{label}: stored per message", size / options.messages, "bytes")
            with small, full:
                settle(small, full)
                yield from compare(label, few["person1"], many)


def population(messages):
    threads = messages // THREAD
    others = {f"person{n + 1}": [THREAD] * THREADS_EACH for n in range(threads * 9 // 10 // THREADS_EACH)}
    return {"prolific": [THREAD] * (threads // 10)} | others


def compare(site, baseline, people):
    words = vocabulary()
    requests = {
        "the thread list": {},
        "the pinned threads": {"pinned": "true"},
        "search for a rare word": {"search": RARE},  # In three of each person's threads.
        "search for a common word": {"search": words[0]},  # In nine messages of ten.
        "search for a middling word": {"search": words[400]},  # In one of a hundred.
        "search for two common words": {"search": f"{words[20]} {words[30]}"},
        "search for two middling words": {"search": f"{words[400]} {words[500]}"},
        "search for a rare and a common word": {"search": f"{RARE} {words[0]}"},
    }
    for name, query in requests.items():
        path = f"threads/?{urlencode(query | {'limit': 20})}"  # As many as the page's search box asks for.
        clients = baseline, people["person1"], people["prolific"]
        assert all(client.get(path)["results"] for client in clients), f"{name} gives nothing"
        base, *times = medians(partial(_timed, path), *clients)
        for who, time in zip(("1,000", "a tenth"), times, strict=True):
            yield Figure(f"{site}, {who} of them yours: {name}", time, "ms", base, FACTOR * base)


def _timed(path, client):
    return milliseconds(client.get, path)
