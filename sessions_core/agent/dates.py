"""Tells the model the date, without ever changing what an earlier request began with.

The instructions name the day of the first answer. Whenever an answer's day or zone differs from the one
before, a note precedes it. Both come from stored facts and never from the clock, so prompt caches stay valid.
"""

from collections.abc import Iterable

from sessions_core.ports import Day, Entry


def first_day(history: Iterable[Entry]) -> Day | None:
    return next((entry.day for entry in history if entry.day), None)


def dated(instructions: str, history: Iterable[Entry]) -> str:
    if (day := first_day(history)) is None:
        return instructions
    return f"{instructions}\n\n{_sentence(day)} A later note in brackets may update this.".lstrip("\n")


def note(day: Day) -> str:
    return f"[{_sentence(day)}]"


def _sentence(day: Day) -> str:
    whose = "the user's last known time zone" if day.is_personal else "the site's time zone"
    return f"Today is {day.date:%A, %Y-%m-%d} in {day.zone}, {whose}."
