import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_test_that_the_guarantees_cite_exists():
    page = (ROOT / "docs" / "guarantees.md").read_text()
    cited = re.findall(r"\[([^\]]+)\]\(\.\./(tests/[^)]+)\)", page)
    assert cited
    missing = [
        (sentence, path)
        for sentence, path in cited
        if f"def test_{sentence.replace(' ', '_')}(" not in (ROOT / path).read_text()
    ]
    assert missing == []
