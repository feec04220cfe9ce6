"""What a scenario reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    baseline: float | None = None
    """The same measure of what the value is compared with, from the same run."""
    limit: float | None = None
    least: float | None = None

    @property
    def missed(self):
        too_high = self.limit is not None and self.value > self.limit
        return too_high or (self.least is not None and self.value < self.least)

    def __str__(self):
        extras = [(self.baseline, "baseline"), (self.limit, "limit"), (self.least, "at least")]
        beside = ", ".join(f"{name} {value:,.1f}" for value, name in extras if value is not None)
        line = f"{self.name}: {self.value:,.1f} {self.unit}" + (f" ({beside})" if beside else "")
        return line + "  MISSED" * self.missed
