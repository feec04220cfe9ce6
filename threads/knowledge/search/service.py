"""The inside of the child that searches: it holds the indexes and the model, so that the server needn't."""

import json
import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db import close_old_connections
from django.db.models import Q
from django.utils.translation import gettext as _

from threads.attachments.models import Attachment
from threads.knowledge.embedding import Embedder, EmbeddingFault, configured_model, load
from threads.knowledge.embedding.batches import embed
from threads.knowledge.indexing.queue import ClaimLost, claim
from threads.knowledge.indexing.reading import read
from threads.knowledge.models import Block, Document, Stage
from threads.knowledge.passages import Passage
from threads.knowledge.search.client import EMBEDDING_SEATS, SEATS, Batch, EmbeddedBatch, Found, Hit, Search
from threads.knowledge.search.ranking import best
from threads.knowledge.search.shelves import Shelves
from threads.knowledge.terms import terms_in
from threads.log.transactions import as_guest, reading, writing

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1


class Searcher:
    def __init__(self) -> None:
        self._model = configured_model()
        self._shelves = Shelves(self._model)
        self._embedder: Embedder | None = None
        self._loading = threading.Lock()

    def search(self, asked: Search) -> Found:
        scopes: dict[object, Q] = {}
        for project in filter(None, [asked["project"], *asked.get("other_projects", [])]):
            scopes[project] = Q(document__project=project)
        if attachments := asked["attachments"]:
            _index_attachments([*map(UUID, attachments)])
            scopes[frozenset(attachments)] = Q(document__attachment__in=attachments)
        with reading():
            segments = [
                each for name, scope in scopes.items() for each in self._shelves.segments(name, scope)
            ]
        vector, note = None, ""
        if any(segment.has_vectors for segment in segments):
            try:
                vector = self._loaded().query(asked["query"])
            except EmbeddingFault as fault:
                note = _("Only the words were searched. %s") % fault
        places = best(segments, list(terms_in(asked["query"])), vector, asked["limit"])
        return {"hits": _hits(places), "note": note}

    def embed(self, batch: Batch) -> EmbeddedBatch:
        return embed(batch, self._model, self._loaded)

    def _loaded(self) -> Embedder:
        with self._loading:
            self._embedder = self._embedder or load(self._model)
        return self._embedder


def serve() -> None:
    """Answers each line of its input with one of its output, in any order, until the input ends."""
    replies, searcher, writing_reply = os.fdopen(os.dup(1), "w"), Searcher(), threading.Lock()
    os.dup2(2, 1)  # Whatever a library prints.

    def answer(number: int, work: Callable[[Any], object], asked: object) -> None:
        try:
            found = work(asked)
        except Exception:
            logger.exception("A search of files, or an embedding, failed")
            found = None
        finally:
            close_old_connections()
        with writing_reply:
            print(json.dumps([number, found]), file=replies, flush=True)

    searching, embedding = ThreadPoolExecutor(SEATS), ThreadPoolExecutor(EMBEDDING_SEATS)
    for number, asked in map(json.loads, sys.stdin):
        if "texts" in asked:
            embedding.submit(answer, number, searcher.embed, asked)
        else:
            searching.submit(answer, number, searcher.search, asked)
    os._exit(0)


def _index_attachments(ids: list[UUID]) -> None:
    """On their first search. Their vectors follow in the background."""
    known = Document.objects.filter(attachment__in=ids)
    for attachment in Attachment.objects.filter(id__in=ids).exclude(id__in=known.values("attachment")):
        fields = {"name": attachment.name, "size": attachment.size, "author_id": attachment.author_id}
        with writing():
            Document.objects.get_or_create(attachment=attachment, defaults={**fields, "stage": Stage.WAITING})
    while document := known.filter(stage=Stage.WAITING).first():
        if claim(document):
            with as_guest(), suppress(ClaimLost):
                read(document)
        else:
            time.sleep(POLL_SECONDS)


def _hits(places: list[tuple[int, int]]) -> list[Hit]:
    blocks = Block.objects.filter(id__in={id for id, _number in places})
    fields = ("id", "passages", "document_id", "document__attachment_id", "document__name")
    rows = {id: rest for id, *rest in blocks.values_list(*fields)}
    hits: list[Hit] = []
    for id, number in places:
        if id in rows:
            passages, document_id, attachment_id, name = rows[id]
            passage = Passage(*passages[number])
            hits.append(
                {
                    "file": str(attachment_id or document_id),
                    "name": name,
                    "page": passage.page,
                    "text": passage.shown,
                }
            )
    return hits
