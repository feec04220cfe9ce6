"""Starts the child that judges a schema or an answer, and reads what it found."""

import json
import sys
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path

from sessions_core.options import Schema
from sessions_core.pool import Ended, Job, Work, pool
from sessions_core.text import storable

CLOCK_SECONDS = 60
"""The child limits its own processor time, which a busy machine doesn't use up."""

_COMMAND = (sys.executable, "-P", str(Path(__file__).with_name("child.py")))


@dataclass(frozen=True, slots=True)
class Verdict:
    problems: str = ""
    output: object = None
    is_reached: bool = True
    """False if the check itself failed."""


def judge(person: Hashable, schema: Schema, text: str | None = None) -> Job:
    """An answer's text, or without one the schema itself. May raise `LineFull`."""
    asked = {"schema": schema} if text is None else {"schema": schema, "text": text}
    return pool.submit(person, Work(_COMMAND, json.dumps(asked).encode(), seconds=CLOCK_SECONDS))


def verdict_of(ended: Ended) -> Verdict:
    if ended.status < 0 or ended.exceeded:
        return Verdict("The check took too long. Simplify the schema, above all its patterns.", None, False)
    if ended.status:
        cause = ended.errors.decode(errors="replace").strip().rpartition("\n")[2][:200]
        return Verdict(storable(f"The schema could not be applied: {cause}"), None, False)
    found = json.loads(ended.output)
    return Verdict(storable(" ".join(found["problems"])), found.get("output"))
