"""What tabs cost while nothing happens in them."""

import asyncio
import tempfile

from tests.benchmarks.figures import Figure
from tests.benchmarks.load import warm_up
from tests.benchmarks.meter import Meter, resident_bytes
from tests.benchmarks.servers import Running, paced_model, populate
from tests.benchmarks.tabs import opened
from tests.support.server import Site

SETTLE_SECONDS = 3
WATCH_SECONDS = 32
"""Two rounds of the server's pings, and one of presence."""

SIGN_IN_PEOPLE = """
from django.test import Client
from agentsite.accounts.models import User
from threads.actions.threads import create_thread
for number in range({count}):
    user, browser = User.objects.create(username=f"user-{{number}}"), Client()
    browser.force_login(user)
    print(create_thread(user).thread_id, browser.session.session_key)
"""


def idle(options):
    """As in browsers: each tab has its own user, session cookie and thread, and has said that it is there."""
    count = options.tabs or 2000
    with paced_model() as model, tempfile.TemporaryDirectory() as folder, Site(folder, model) as site:
        server = Running(site.port, site.process.pid, *populate(site, 1))
        people = _sign_in_people(site, count)
        warm_up(server)
        grown, meter, dropped = asyncio.run(_sit(server, people))
    yield Figure(f"{count:,} idle tabs, memory of each", grown / count / 1000, "KB", limit=60)
    yield Figure(f"{count:,} idle tabs, CPU in all", meter.share("server"), "% of a core", limit=3)
    yield Figure(f"{count:,} idle tabs, dropped", dropped, "tabs", limit=0)


def _sign_in_people(site, count):
    """The headers of each one's browser, by their thread."""
    made = site.run("shell", "--no-imports", "-c", SIGN_IN_PEOPLE.format(count=count))
    assert made.returncode == 0, made.stderr
    pairs = map(str.split, made.stdout.splitlines())
    return {thread: {"Cookie": f"sessionid={key}", "Origin": site.url} for thread, key in pairs}


async def _sit(server, people):
    before = resident_bytes(server.pid)
    async with opened(server, list(people), people) as tabs:
        for tab in tabs:
            await tab.socket.send_json({"type": "presence", "thread": tab.thread, "state": "here"})
        await asyncio.sleep(SETTLE_SECONDS)
        with Meter(server=server.pid) as meter:
            await asyncio.sleep(WATCH_SECONDS)
        return resident_bytes(server.pid) - before, meter, sum(tab.socket.closed for tab in tabs)
