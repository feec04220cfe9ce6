"""One person does heavy work on a new site, while a bystander's waits are compared with those just before."""

import json
import os
import sqlite3
import sys
import tempfile
import threading
import time
from contextlib import closing, contextmanager, suppress

import psutil
from django.conf import settings

from tests.benchmarks.bystander import ACCOUNTS, PATIENCE, Bystander
from tests.benchmarks.figures import Figure
from tests.benchmarks.heavy_work import WORK
from tests.benchmarks.servers import ROOT, paced_model
from tests.support import client
from tests.support.server import Site

MARGINS_MS = {"token": 250, "Stop": 250, "prompt": 500, "upload": 1000}
QUIET_SECONDS = 2
CREATE_PEOPLE = """
import json
from django.test import Client
from agentsite.accounts.models import Token, User
users, browser = [User.objects.create_user(f"person{{n}}") for n in range({count})], Client()
browser.force_login(users[0])
print(json.dumps([browser.session.session_key, {{user.username: Token.issue(user) for user in users}}]))
"""


def neighbours(options):
    if unknown := set(options.only or ()) - WORK.keys():
        sys.exit(f"no work is called {unknown.pop()}; choose from {', '.join(WORK)}")
    if not settings.configured:
        settings.configure()  # Django encodes the uploads.
    client.PATIENCE = PATIENCE
    tools = {"AGENTSITE_TOOL_MODULES": f"{__package__}.long_result", "PYTHONPATH": os.fspath(ROOT)}
    for name in options.only or WORK:
        with (
            paced_model() as model,
            tempfile.TemporaryDirectory() as folder,
            Site(folder, model, AGENTSITE_USER_LIMITS="on", AGENTSITE_EMBEDDING_MODEL="", **tools) as site,
        ):
            scene = Scene(site)
            own = list(WORK[name](scene) or ())
        for kind, margin in MARGINS_MS.items():
            quiet, busy = 1000 * scene.quiet[kind], 1000 * scene.busy[kind]
            yield Figure(f"{name}: the bystander's slowest {kind}", busy, "ms", quiet, quiet + margin)
        for what, value, unit, limit in own:
            yield Figure(f"{name}: {what}", value, unit, limit=limit)


class Scene:
    """`person` does the heavy work, and `session` is their browser's."""

    def __init__(self, site):
        self.site = site
        made = site.run("shell", "--no-imports", "-c", CREATE_PEOPLE.format(count=1 + ACCOUNTS))
        assert made.returncode == 0, made.stderr
        self.session, tokens = json.loads(made.stdout.splitlines()[-1])
        self.person, *self._others = (client.Client(site.port, name, None, tokens[name]) for name in tokens)
        self.most_threads = self.largest_child = 0

    @contextmanager
    def measured(self):
        with Bystander(self._others) as bystander:
            bystander.longest_waits()  # The server is still loading libraries.
            time.sleep(QUIET_SECONDS)
            self.quiet = bystander.longest_waits()
            with self._sampling():
                began = time.monotonic()
                yield
                self.seconds = time.monotonic() - began
            self.busy = bystander.longest_waits()

    def ask_database(self, query):
        with closing(sqlite3.connect(self.site.data_dir / "agentsite.sqlite3")) as database:
            return database.execute(query).fetchone()[0]

    @contextmanager
    def _sampling(self):
        server, done = psutil.Process(self.site.process.pid), threading.Event()

        def sample():
            while not done.wait(0.05):
                with suppress(psutil.NoSuchProcess):
                    self.most_threads = max(self.most_threads, server.num_threads())
                    sizes = (child.memory_info().rss for child in server.children(recursive=True))
                    self.largest_child = max([self.largest_child, *sizes])

        threading.Thread(target=sample, daemon=True).start()
        try:
            yield
        finally:
            done.set()
