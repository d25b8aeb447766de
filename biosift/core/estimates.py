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
        value, *ends = (format(number, _unsigned_zero(layout)) for number in self.numbers)
        return "NA" if isnan(self.value) else f"{value} ({' to '.join(ends)})" if ends else value


def _unsigned_zero(layout: str) -> str:
    """So that -0.001 does not become -0.00."""
    return layout.replace(".", "z.")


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
    def decimals(self) -> str:
        """The layout beside other figures, where none is a percentage."""
        return self.layout.replace(".0%", ".2f")

    @property
    def in_a_sentence(self) -> str:
        is_name = self.label.split()[0] in ("Brier", "Spearman") or not self.label[1:2].islower()
        return self.label if is_name else self.label.lower()

    @property
    def span(self) -> float:
        """From chance to perfection, where the AUC's is 1."""
        return 2 * (1 - (self.chance or 0))
