"""Keeps the indexes that were searched last in memory, and as current as the database."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from django.db.models import F, Q

from threads.knowledge.models import BLOCK_PASSAGES, Block, Stage
from threads.knowledge.search.ranking import Segment, Stored

SEGMENT_PASSAGES = 8_192
"""A change of one file has at most so many loaded again."""
KEPT_PASSAGES = 300_000
LOAD_BLOCKS = 128

Key = tuple[int, str]
"""A block's id and its embedding model. Nothing else of it ever changes."""


@dataclass
class _Shelf:
    segments: dict[frozenset[Key], Segment] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)


class Shelves:
    def __init__(self, model: str) -> None:
        self._model = model
        self._shelves = OrderedDict[Hashable, _Shelf]()
        self._lock = threading.Lock()

    def segments(self, name: Hashable, documents: Q) -> list[Segment]:
        """`documents` is a condition on blocks."""
        with self._lock:
            shelf = self._shelves.setdefault(name, _Shelf())
            self._shelves.move_to_end(name)
            while len(self._shelves) > 1 and self._size() > KEPT_PASSAGES:
                self._shelves.popitem(last=False)
        with shelf.lock:
            wanted = set(
                Block.objects.filter(documents, document__stage=Stage.READ).values_list("id", "embedded_with")
            )
            kept = {keys: segment for keys, segment in shelf.segments.items() if keys <= wanted}
            if wanted.difference(*kept):
                kept = {keys: segment for keys, segment in kept.items() if segment.size >= SEGMENT_PASSAGES}
                kept |= self._load(sorted(id for id, _model in wanted.difference(*kept)))
            shelf.segments = kept
            return list(kept.values())

    def _size(self) -> int:
        return sum(segment.size for shelf in self._shelves.values() for segment in shelf.segments.values())

    def _load(self, ids: list[int]) -> Iterator[tuple[frozenset[Key], Segment]]:
        held: dict[Key, Stored] = {}
        size = 0
        for start in range(0, len(ids), LOAD_BLOCKS):
            rows = Block.objects.filter(id__in=ids[start : start + LOAD_BLOCKS]).order_by("id")
            left = F("document__passages") - F("number") * BLOCK_PASSAGES
            for id, model, passages, terms, vectors in rows.values_list(
                "id", "embedded_with", left, "terms", "vectors"
            ):
                held[id, model] = block = Stored(
                    id,
                    min(passages, BLOCK_PASSAGES),
                    bytes(terms),
                    bytes(vectors) if model == self._model else b"",
                )
                if (size := size + block.passages) >= SEGMENT_PASSAGES:
                    yield frozenset(held), Segment(list(held.values()))
                    held, size = {}, 0
        if held:
            yield frozenset(held), Segment(list(held.values()))
