"""Scores passages by BM25 and by vectors, in memory, so that both databases rank alike."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from threads.knowledge.embedding import Vector
from threads.knowledge.terms import POSTING

K1, B = 1.2, 0.75
MEANING = 0.5
"""Its share of the score of a passage that has a vector."""
UNRELATED, RELATED = 0.15, 0.5
"""Cosines. One below the first counts for nothing, and the best counts in full only from the second on."""
CROWD = 200
"""Models differ in how alike they make everything seem, so meaning counts from the passage of this rank."""
CHUNK_ROWS = 1_024

Scores = NDArray[np.float32]


class Stored(NamedTuple):
    id: int
    passages: int
    terms: bytes
    vectors: bytes


class Segment:
    """Some blocks, with their postings in the order of their terms."""

    def __init__(self, blocks: Sequence[Stored]) -> None:
        sizes = [block.passages for block in blocks]
        starts = np.cumsum([0, *sizes])
        self.size = int(starts[-1])
        self.blocks = np.repeat([block.id for block in blocks], sizes)
        self.numbers = np.arange(self.size) - np.repeat(starts[:-1], sizes)

        postings = np.frombuffer(b"".join(block.terms for block in blocks), POSTING)
        passages = postings["passage"] + np.repeat(
            starts[:-1], [len(block.terms) // POSTING.itemsize for block in blocks]
        )
        self.lengths = np.bincount(passages, postings["count"], self.size).astype(np.float32)
        order = np.argsort(postings["term"])
        self._terms, firsts = np.unique(postings["term"][order], return_index=True)
        self._starts = np.append(firsts, len(order))
        self._passages, self._counts = passages[order].astype(np.uint16), postings["count"][order]

        width = max(len(block.vectors) // block.passages for block in blocks)
        self._vectors = np.zeros((self.size, width), np.int8)
        for block, start in zip(blocks, starts, strict=False):
            if len(block.vectors) == block.passages * width > 0:
                self._vectors[start : start + block.passages] = np.frombuffer(block.vectors, np.int8).reshape(
                    -1, width
                )
        self._norms = np.linalg.norm(self._vectors.astype(np.float32), axis=1)

    @property
    def has_vectors(self) -> bool:
        return bool(self._vectors.size)

    def postings(self, term: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """The passages that have it, and how often."""
        first, end = (
            self._starts[self._terms.searchsorted(np.uint64(term), side)] for side in ("left", "right")
        )
        return self._passages[first:end], self._counts[first:end]

    def cosines(self, query: Scores) -> Scores:
        """NaN for a passage without a vector."""
        found = np.full(self.size, np.nan, np.float32)
        if self._vectors.shape[1] == len(query) and query.any():
            chunks = (self._vectors[at : at + CHUNK_ROWS] for at in range(0, self.size, CHUNK_ROWS))
            products = np.concatenate([chunk.astype(np.float32) @ query for chunk in chunks])
            np.divide(products, self._norms * np.linalg.norm(query), out=found, where=self._norms > 0)
        return found


def best(
    segments: Sequence[Segment], terms: Sequence[int], vector: Vector | None, limit: int
) -> list[tuple[int, int]]:
    """Each passage as its block's id and its number there.

    A passage without a vector is scored by its words alone, on the same scale. So a language that the model
    doesn't know ranks as it would without a model, and so does a file whose vectors are still to come.
    """
    if not segments:
        return []
    scores = _by_words(segments, terms)
    scores /= scores.max() or 1
    if vector is not None:
        meaning = _by_meaning(segments, np.asarray(vector, np.float32))
        scores = np.where(np.isnan(meaning), scores, (1 - MEANING) * scores + MEANING * meaning)
    top = np.argpartition(-scores, min(limit, len(scores) - 1))[:limit]
    blocks = np.concatenate([segment.blocks for segment in segments])
    numbers = np.concatenate([segment.numbers for segment in segments])
    ranked = sorted((-scores[at], int(blocks[at]), int(numbers[at])) for at in top if scores[at] > 0)
    return [(block, number) for _score, block, number in ranked]


def _by_words(segments: Sequence[Segment], terms: Sequence[int]) -> Scores:
    total = sum(segment.size for segment in segments)
    usual = sum(segment.lengths.sum() for segment in segments) / total or 1
    scores = [np.zeros(segment.size, np.float32) for segment in segments]
    dampings = [K1 * (1 - B + B * segment.lengths / usual) for segment in segments]
    for term in terms:
        found = [segment.postings(term) for segment in segments]
        having = sum(len(passages) for passages, _counts in found)
        rarity = np.float32(np.log(1 + (total - having + 0.5) / (having + 0.5)))
        for score, damping, (passages, counts) in zip(scores, dampings, found, strict=True):
            score[passages] += rarity * counts / (counts + damping[passages])
    return np.concatenate(scores)


def _by_meaning(segments: Sequence[Segment], query: Scores) -> Scores:
    cosines = np.concatenate([segment.cosines(query) for segment in segments])
    known = cosines[~np.isnan(cosines)]
    floor = max(UNRELATED, np.partition(known, -CROWD)[-CROWD] if len(known) > CROWD else 0)
    span = max(known.max(initial=RELATED) - floor, 0.05)
    meaning: Scores = (np.maximum(cosines - floor, 0) / span).astype(np.float32)
    return meaning
