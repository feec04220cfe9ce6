"""Words as the index of files holds them: stemmed, and hashed to numbers."""

import threading
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b

import numpy as np
import Stemmer

from threads.search.words import every_word_in

POSTING = np.dtype([("term", "<u8"), ("passage", "u1"), ("count", "u1")])

_stemmer, _stemming = Stemmer.Stemmer("english", 0), threading.Lock()


def terms_in(text: str) -> Counter[int]:
    return Counter(map(_term, every_word_in(text)))


def postings_of(texts: Sequence[str]) -> bytes:
    rows = [
        (term, number, min(count, 255))
        for number, text in enumerate(texts)
        for term, count in terms_in(text).items()
    ]
    return np.array(rows, POSTING).tobytes()


@lru_cache(2**16)
def _term(word: str) -> int:
    with _stemming:
        stem = _stemmer.stemWord(word)
    return int.from_bytes(blake2b(stem.encode(), digest_size=8).digest())
