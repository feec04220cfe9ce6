"""A full page of the thread list over REST, beside a bare Django view that reads the same database."""

import os
import tempfile

from tests.benchmarks.figures import Figure
from tests.benchmarks.servers import ROOT, free_port, python, status_of
from tests.benchmarks.stocked import medians, milliseconds, settle, stock
from tests.support.client import Client, wait_for
from tests.support.server import Site

THREADS = 50
FACTOR = 3


def thread_list(options):
    with tempfile.TemporaryDirectory() as folder:
        site, bare = Site(folder), Client(free_port(), "nobody", None, "none")
        owner = stock(site, {"owner": [2] * THREADS})[0]["owner"]
        daphne = (
            "-m",
            "daphne",
            "--verbosity=0",
            f"--port={bare.port}",
            f"{__package__}.bare_django:application",
        )
        environment = os.environ | {"DATABASE_FILE": str(site.data_dir / "agentsite.sqlite3")}
        with site, python(*daphne, cwd=ROOT, env=environment):
            wait_for(lambda: status_of(bare.port, "/api/v1/threads/"), "the bare view")
            settle(site)
            assert all(len(client.get("threads/")["results"]) == THREADS for client in (bare, owner))
            baseline, ours = medians(lambda client: milliseconds(client.get, "threads/"), bare, owner)
    yield Figure(f"a list of {THREADS} threads, median", ours, "ms", baseline, FACTOR * baseline)
