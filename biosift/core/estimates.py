"""Measured figures, as plain data."""

from dataclasses import dataclass
from math import isnan, nan


@dataclass(frozen=True)
class Estimate:
    """A value and, where one is computed, its 95% interval. NaN is not known."""

    value: float = nan
    interval: tuple[float, float] | None = None

    @property
    def low(self) -> float:
        return self.interval[0] if self.interval else nan

    @property
    def numbers(self) -> tuple[float, ...]:
        return self.value, *(self.interval or ())

    def columns(self, name: str) -> dict[str, float]:
        return dict(zip((name, f"{name}_low", f"{name}_high"), self.numbers, strict=False))

    def __format__(self, layout: str) -> str:
        value, *ends = (format(number, layout) for number in self.numbers)
        return "NA" if isnan(self.value) else f"{value} ({' to '.join(ends)})" if ends else value


UNKNOWN = Estimate(nan, (nan, nan))


@dataclass(frozen=True)
class Metric:
    """`name` goes into column names. A metric with a `chance` level bears on the verdict."""

    name: str
    label: str
    chance: float | None = None
    phrase: str = ""  # In a sentence, with its article.
    layout: str = ".2f"

    @property
    def span(self) -> float:
        """From chance to perfection, where the AUC's is 1."""
        return 2 * (1 - (self.chance or 0))
