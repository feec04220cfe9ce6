"""Made-up text whose words are as unevenly used as a language's."""

import random
from functools import cache
from itertools import accumulate

VOCABULARY = 50_000
LETTERS = "e" * 12 + "t" * 9 + "ao" * 8 + "in" * 7 + "shr" * 6 + "dl" * 4 + "cu" * 3 + "mwfgyp" * 2 + "bvk"
RARE = "jazzquiz"
"""Spelled with letters that no other word has, so it is only where it is put."""


@cache
def vocabulary():
    """Commonest first. As in English, common words are short, and many are the start of longer ones."""
    chance, words = random.Random(1), {}
    while len(words) < VOCABULARY:
        length = 2 + len(words).bit_length() // 4 + chance.randrange(1 + len(words).bit_length() // 3)
        words["".join(chance.choices(LETTERS, k=length))] = None
    return list(words)


class Prose:
    """Passages cut at random from two million words, which were drawn by Zipf's law."""

    def __init__(self):
        self._chance = random.Random(2)
        weights = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))
        self._words = self._chance.choices(vocabulary(), cum_weights=weights, k=2_000_000)

    def passage(self, mean):
        length = self._chance.randint(mean // 4, mean * 7 // 4)
        start = self._chance.randrange(len(self._words) - length)
        return self._words[start : start + length]
