import itertools

import pytest

from sessions_core.model import Delta
from sessions_core.providers.think_tags import ThinkTagSplitter


@pytest.mark.parametrize(
    ("raw", "reasoning", "text"),
    [
        ("\n<think>a<b</think>\n\nc d", "a<b", "c d"),
        ("<think>a</think><think>b</think>c", "ab", "c"),
        ("<think>never closed</thi", "never closed</thi", ""),
        ("Use <think>x</think> tags", "", "Use <think>x</think> tags"),
        ("  <thing>", "", "  <thing>"),
        ("<thi", "", "<thi"),
        ("<think>\ud83d\ude00</think>\ud83d\ude00\ud83d", "😀", "😀\ufffd"),
    ],
    ids=ascii,
)
def test_the_result_is_the_same_wherever_the_text_is_split(raw, reasoning, text):
    for i, j in itertools.combinations_with_replacement(range(len(raw) + 1), 2):
        splitter = ThinkTagSplitter()
        deltas = [d for piece in (raw[:i], raw[i:j], raw[j:]) for d in splitter.feed(Delta("text", piece))]
        deltas += splitter.end()
        assert "".join(d.text for d in deltas if d.kind == "reasoning") == reasoning
        assert "".join(d.text for d in deltas if d.kind == "text") == text
