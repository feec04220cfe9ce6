"""How well a project's search finds, on labelled sets in BEIR's format, with the default embedding model."""

import csv
import json
import math
import statistics
import sys
import tempfile
from collections import defaultdict
from urllib.parse import urlencode

from django.conf import settings

from tests.benchmarks.figures import Figure
from tests.support.files import indexed, stock_project, zipped
from tests.support.server import Site

RANKS = 10
PASSAGES = 30
"""Enough for `RANKS` documents, some of which have several."""


def retrieval(options):
    if not options.sets:
        print("  skipped: name a labelled set with --set FOLDER", file=sys.stderr)
        return
    if not settings.configured:
        settings.configure()  # Django encodes the uploads.
    with tempfile.TemporaryDirectory() as folder, Site(folder, AGENTSITE_EMBEDDING_MODEL="") as site:
        user = site.create_user()
        for labelled in options.sets:
            yield Figure(f"{labelled.name}, nDCG@{RANKS}", 100 * _score(user, labelled), "%")


def _score(user, folder):
    """Each document is a text file, and counts at the rank of its best passage."""
    documents = {f"{number}.txt": each for number, each in enumerate(_lines(folder / "corpus.jsonl"))}
    files = {name: f"{each.get('title', '')}\n\n{each['text']}" for name, each in documents.items()}
    project = stock_project(user, {"set.zip": zipped(files)})
    indexed(user, project, 3600)
    questions, scores = {each["_id"]: each["text"] for each in _lines(folder / "queries.jsonl")}, []
    for question, grades in _grades(folder / "qrels" / "test.tsv").items():
        asked = urlencode({"q": questions[question], "limit": PASSAGES})
        found = user.get(f"projects/{project}/search/?{asked}")
        assert found["note"] is None, found["note"]
        ranked = dict.fromkeys(documents[passage["name"]]["_id"] for passage in found["results"])
        best = sorted(grades.values(), reverse=True)
        scores.append(_gain([grades.get(id, 0) for id in ranked]) / _gain(best))
    return statistics.mean(scores)


def _lines(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _grades(path):
    """Of the relevant documents, by question."""
    grades = defaultdict(dict)
    with path.open(encoding="utf-8", newline="") as rows:
        for row in csv.DictReader(rows, delimiter="\t"):
            if (grade := int(row["score"])) > 0:
                grades[row["query-id"]][row["corpus-id"]] = grade
    return grades


def _gain(grades):
    return sum(grade / math.log2(rank + 1) for rank, grade in enumerate(grades[:RANKS], 1))
