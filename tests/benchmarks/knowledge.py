"""Indexing a long PDF, and searching many passages, with the default embedding model."""

import random
import statistics
import tempfile
import time
from urllib.parse import urlencode

import psutil
from django.conf import settings

from tests.benchmarks.figures import Figure
from tests.benchmarks.servers import ROOT
from tests.support.client import wait_for
from tests.support.files import indexed, manual, stock_project, upload
from tests.support.server import Site

SEARCHES = 21
SEED = "from tests.benchmarks.knowledge import seed; seed({!r}, {})"
WORDS = [f"w{rank}" for rank in range(50_000)]


def knowledge(options):
    if not settings.configured:
        settings.configure()  # Django encodes the uploads.
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(folder, AGENTSITE_EMBEDDING_MODEL="", PYTHONPATH=ROOT) as site,
    ):
        user = site.create_user()
        project = stock_project(user, {"first.txt": b"This one waits for the download of the model."})
        assert indexed(user, project, 600)[0]["note"] is None
        yield from _long_pdf(user, project)
        few, many = (_search(site, user, passages) for passages in (10_000, 100_000))
        children = psutil.Process(site.process.pid).children()
        memory = max(child.memory_info().rss for child in children) / 1e6
    yield Figure("a search among 100,000 passages, median", many[1], "ms", few[1], min(100, 12 * few[1]))
    yield Figure("the first such search, which loads the index", many[0], "ms", few[0])
    yield Figure("memory of the child that searches", memory, "MB")


def _long_pdf(user, project):
    data, began = manual(300, {291: "The fuse is in the cellar."}), time.monotonic()
    upload(user, "manual.pdf", data, f"projects/{project}/files/")
    wait_for(
        lambda: time.sleep(0.1) or user.get(f"projects/{project}/search/?q=fuse")["results"], "its words"
    )
    yield Figure("a PDF of 300 pages, found by its words", time.monotonic() - began, "s", limit=5)
    while user.get(f"projects/{project}/files/?limit=1")["counts"]["indexing"]:
        time.sleep(0.5)
    yield Figure("a PDF of 300 pages, found by its meaning", time.monotonic() - began, "s", limit=60)


def _search(site, user, passages):
    """The first search's time and the median of the others, in ms. Each has common and rare words."""
    project, times = stock_project(user, {}), []
    seeded = site.run("shell", "--no-imports", "-c", SEED.format(project, passages))
    assert seeded.returncode == 0, seeded.stderr
    for _ in range(1 + SEARCHES):
        query = " ".join(random.choice(WORDS[:ranks]) for ranks in (3, 3, 10, 30, 100, 1_000, 10_000, 50_000))
        began = time.monotonic()
        found = user.get(f"projects/{project}/search/?{urlencode({'q': query})}")
        times.append(1000 * (time.monotonic() - began))
        assert (len(found["results"]), found["note"]) == (10, None)
    return times[0], statistics.median(times[1:])


def seed(project, passages):
    """Files of 50 passages, each 170 words by Zipf's law, with random vectors. For the site's shell."""
    import numpy as np
    from django.db import transaction

    from threads.knowledge.embedding import DEFAULT_MODEL
    from threads.knowledge.models import Document, Stage
    from threads.knowledge.terms import POSTING, terms_in

    dice, terms = (
        np.random.default_rng(1),
        np.array([next(iter(terms_in(word))) for word in WORDS], np.uint64),
    )
    chances = np.cumsum(1 / np.arange(1, len(WORDS) + 1))
    fields = {"size": 0, "stage": Stage.READ, "passages": 50, "embedded_with": DEFAULT_MODEL}
    for number in range(passages // 50):
        ranks = chances.searchsorted(dice.random((50, 170)) * chances[-1])
        pairs, counts = np.unique(ranks * 50 + np.arange(50)[:, None], return_counts=True)
        postings = np.rec.fromarrays([terms[pairs // 50], pairs % 50, counts], dtype=POSTING)
        with transaction.atomic():
            Document.objects.create(project_id=project, name=f"{number}.txt", **fields).blocks.create(
                number=0,
                passages=[[None, "", " ".join(map(WORDS.__getitem__, row))] for row in ranks.tolist()],
                terms=postings.tobytes(),
                vectors=dice.integers(-127, 128, (50, 384), np.int8).tobytes(),
                embedded_with=DEFAULT_MODEL,
            )
