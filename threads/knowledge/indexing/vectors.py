"""Gives a claimed document's blocks their vectors, one block in each turn."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta

import numpy as np
from django.utils import timezone
from django.utils.translation import gettext as _

from threads.knowledge.embedding import Embedder, EmbeddingFault, Vector, configured_model, load
from threads.knowledge.indexing.queue import LEASE, holding_claim, renew
from threads.knowledge.models import Block, Document
from threads.knowledge.passages import Passage
from threads.log.transactions import writing

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=5)
PATIENCE = 3


class Vectors:
    def __init__(self) -> None:
        self._model = configured_model()
        self._embedder: Embedder | None = None
        self._failures = 0

    def add(self, document: Document) -> None:
        blocks = list(
            document.blocks.exclude(embedded_with=self._model).only("passages").order_by("number")[:2]
        )
        texts = [Passage(*passage).shown or "-" for block in blocks[:1] for passage in block.passages]
        try:
            vectors = self._while_renewing(document, texts) if texts else []
        except EmbeddingFault as fault:
            self._put_off(document, str(fault))
            return
        self._failures = 0
        done = {"embedded_with": self._model if len(blocks) < 2 else "", "embedding_fault": ""}
        with holding_claim(document, busy_until=timezone.now(), **done):
            for block in blocks[:1]:
                Block.objects.filter(id=block.id).update(embedded_with=self._model, vectors=packed(vectors))

    def _while_renewing(self, document: Document, texts: list[str]) -> list[Vector | None]:
        """A download, or a slow server, may outlast the claim."""
        with ThreadPoolExecutor(1) as thread:
            work = thread.submit(self._embed, texts)
            while wait([work], LEASE.total_seconds() / 3).not_done:
                renew(document)
            return work.result()

    def _embed(self, texts: list[str]) -> list[Vector | None]:
        try:
            self._embedder = self._embedder or load(self._model)
            return self._embedder.passages(texts)
        except EmbeddingFault:
            raise
        except Exception as error:  # It must not cost the file its words.
            logger.exception("The embedding model failed")
            raise EmbeddingFault(_("The embedding model failed. The server’s log has the cause.")) from error

    def _put_off(self, document: Document, cause: str) -> None:
        """A model that can't be loaded, or fails again and again, would fail for the others too."""
        self._failures += 1
        logger.warning("%s", cause)
        waiting = Document.objects.without_vectors()
        note = _("For now it is found only by its words. %s") % cause
        with writing():
            affected = (
                waiting.filter(id=document.id) if self._embedder and self._failures < PATIENCE else waiting
            )
            affected.update(embedding_fault=note, busy_until=timezone.now() + RETRY_AFTER)


def packed(vectors: Sequence[Vector | None]) -> bytes:
    """Only a vector's direction counts, so each is scaled to fill a byte. A missing one is all zeros."""
    rows = np.zeros(
        (len(vectors), max(len(vector) if vector is not None else 0 for vector in vectors)), np.int8
    )
    for row, vector in zip(rows, vectors, strict=True):
        if vector is not None and (peak := np.abs(vector).max()):
            row[:] = np.round(np.asarray(vector) * 127 / peak)
    return rows.tobytes()
