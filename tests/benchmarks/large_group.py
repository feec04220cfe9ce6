"""Threads that are shared with a group of 1,000, beside threads that one person has alone."""

import json
import tempfile
from statistics import median

from django.conf import settings

from tests.benchmarks.bystander import ACCOUNTS, Bystander
from tests.benchmarks.figures import Figure
from tests.benchmarks.neighbours import MARGINS_MS
from tests.benchmarks.servers import paced_model
from tests.benchmarks.stocked import medians, milliseconds, settle, stock
from tests.support.client import next_frame
from tests.support.server import Site

PEOPLE = 1_000
THREADS = 50
PROMPTS = 20

_FILL = f"""
from agentsite.accounts.models import User
people = User.objects.bulk_create(User(username=f"person{{number}}") for number in range({PEOPLE - 1}))
User.objects.get(username="sharer").groups.create(name="everyone").user_set.add(*people)
"""


def large_group(options):
    if not settings.configured:
        settings.configure()  # Django encodes the bystander's uploads.
    with tempfile.TemporaryDirectory() as folder, paced_model() as model:
        site = Site(folder, model)
        others = {f"other{number}": [] for number in range(ACCOUNTS)}
        clients = stock(site, {"loner": [2] * THREADS, "sharer": [2] * THREADS, **others})[0]
        assert site.run("shell", "--no-imports", "-c", _FILL).returncode == 0
        pair = loner, sharer = clients["loner"], clients["sharer"]
        with site:
            settle(site)
            threads = {each: [thread["id"] for thread in each.get("threads/")["results"]] for each in pair}
            with Bystander([clients[name] for name in others]) as bystander:
                bystander.longest_waits()
                turns = {loner: _turns(loner, threads[loner][0])}
                calm = bystander.longest_waits()
                shares = [milliseconds(_share, sharer, thread) for thread in threads[sharer]]
                waits = {"shares": bystander.longest_waits()}
                turns[sharer] = _turns(sharer, threads[sharer][0])
                waits["turns"] = bystander.longest_waits()
            lists = medians(lambda each: milliseconds(each.get, "threads/"), *pair)
            opens = medians(lambda each: milliseconds(_open, each, threads[each][1]), *pair)
    yield Figure(f"a list of {THREADS} threads, median", lists[1], "ms", lists[0], 1.5 * lists[0])
    yield Figure("opening a thread, median", opens[1], "ms", opens[0])
    yield Figure("a turn of one token, median", turns[sharer], "ms", turns[loner])
    yield Figure("sharing a thread, median", median(shares), "ms")
    for work, longest in waits.items():
        for kind in ("token", "prompt"):
            name = f"a bystander's longest wait for a {kind}, during the {work}"
            quiet = calm[kind] * 1000
            yield Figure(name, longest[kind] * 1000, "ms", quiet, quiet + MARGINS_MS[kind])


def _share(client, thread):
    client.post(f"threads/{thread}/members/", group="everyone", role="editor")


def _open(client, thread):
    with client.socket() as socket:
        socket.send(json.dumps({"type": "open", "thread": thread, "lean": True}))
        next_frame(socket, "snapshot")


def _turns(client, thread):
    def take_one():
        socket.send(json.dumps({"type": "prompt", "thread": thread, "text": "1"}))
        next_frame(socket, "turn.finished")

    with client.socket() as socket:
        socket.send(json.dumps({"type": "open", "thread": thread, "lean": True}))
        next_frame(socket, "snapshot")
        return median(milliseconds(take_one) for _ in range(PROMPTS))
