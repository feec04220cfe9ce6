"""Sums usage by day, user and model, and scales the sums for the bars that the template draws."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from django.db.models import Count, F, QuerySet, Sum
from django.utils.translation import gettext as _

from threads.usage.models import UsageRecord

FULL = 1000
"""The length of the longest bar, in the units of a chart's view box."""
MOST_DAYS = 366
MOST_ROWS = 15


@dataclass(frozen=True, slots=True)
class Bar:
    label: str = ""
    records: int = 0
    tokens: int = 0
    seconds: float = 0
    cost: Decimal | None = None
    length: int = field(default=0, compare=False)
    cached: int = 0
    """Of the tokens, those that were read from a prompt cache."""

    @property
    def gap(self) -> int:
        return FULL - self.length


def total(records: QuerySet[UsageRecord]) -> Bar:
    sums = records.aggregate(**_sums())
    return _bar("", sums) if sums["n"] else Bar()


def by_day(records: QuerySet[UsageRecord]) -> list[Bar]:
    """From the first day with any usage to the last, with the empty ones between."""
    rows: dict[date, Any] = {row["day"]: row for row in _grouped(records, "day").order_by("-day")[:MOST_DAYS]}
    if not rows:
        return []
    last = max(rows)
    days = [last - timedelta(back) for back in reversed(range(min((last - min(rows)).days + 1, MOST_DAYS)))]
    return _scaled([_bar(str(day), rows[day]) if day in rows else Bar(str(day)) for day in days])


def largest(records: QuerySet[UsageRecord], by: str) -> list[Bar]:
    rows = _grouped(records, by).order_by(F("tokens").desc(), by)[:MOST_ROWS]
    return _scaled([_bar(row[by] or _("Deleted accounts"), row) for row in rows])


def _sums() -> dict[str, Count | Sum]:
    tokens = Sum(F("input_tokens") + F("output_tokens"))
    return {
        "n": Count("*"),
        "tokens": tokens,
        "time": Sum("seconds"),
        "money": Sum("cost"),
        "cached": Sum("cache_read_tokens"),
    }


def _grouped(records: QuerySet[UsageRecord], by: str) -> QuerySet[UsageRecord, Any]:
    rows: QuerySet[UsageRecord, Any] = records.values(by).annotate(**_sums())
    return rows


def _bar(label: str, sums: dict[str, Any]) -> Bar:
    return Bar(label, sums["n"], sums["tokens"], sums["time"], sums["money"], cached=sums["cached"])


def _scaled(bars: list[Bar]) -> list[Bar]:
    most = max([1, *(bar.tokens for bar in bars)])
    return [replace(bar, length=-(-bar.tokens * FULL // most)) for bar in bars]
