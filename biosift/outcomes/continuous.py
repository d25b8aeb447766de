"""A continuous outcome, such as an age or a dose."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Self

import numpy as np

from biosift.core.arrays import Floats, Ints, ratio
from biosift.core.charts import Box, Chart, Series
from biosift.core.errors import InputError, counted, quote
from biosift.core.estimates import Estimate, Metric
from biosift.core.naming import named
from biosift.models.losses import Loss, Squared
from biosift.outcomes.base import CONTINUOUS, UNLABELLED, Column, Phrases, Scores
from biosift.outcomes.numeric import Numeric, coded, read_numbers, upper_half
from biosift.outcomes.saved import SavedContinuous
from biosift.stats.effects import slopes
from biosift.stats.intervals import effective_size, log_interval
from biosift.stats.ordering import Ordering
from biosift.stats.ranks import unit_ranks

R2, RMSE, SPEARMAN = METRICS = (
    Metric("r2", "R²", 0, "an R²"),
    Metric("rmse", "RMSE"),
    Metric("spearman", "Spearman correlation", 0, "a Spearman correlation"),
)
_NEARLY = 0.999
_SKEWED = 2  # Beyond this, a few subjects would decide a least-squares fit.


@dataclass(frozen=True)
class Continuous(Numeric):
    """With `logged`, the numbers are the column's logarithms."""

    logged: bool = False

    kind = CONTINUOUS
    has_units = True
    primary = SPEARMAN
    grades = (0.8, 0.6, 0.4)

    @classmethod
    def of(cls, column: str, values: Floats, *, logged: bool = False) -> "Continuous":
        (numbers,), codes = coded(
            np.log10(np.where(values > 0, values, np.nan))[None] if logged else values[None]
        )
        return cls(
            column, codes, numbers, upper_half(np.bincount(codes[codes != UNLABELLED])), logged
        )

    @classmethod
    def read(cls, column: str, cells: Sequence[str | None]) -> "Continuous":
        values = read_numbers(column, cells)
        known = values[~np.isnan(values)]
        if len(np.unique(known)) < 2:
            raise InputError(f"The column {quote(column)} of sampleMetadata does not vary.")
        logged = known.min() > 0 and _skew(known) > max(_SKEWED, 2 * abs(_skew(np.log(known))))
        return cls.of(column, values, logged=bool(logged))

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return METRICS

    @property
    def cells(self) -> dict[str, Column]:
        return {self.column: self._plain(self.values)}

    @property
    def label(self) -> str:
        return f"log10 of {self.column}" if self.logged else self.column

    @property
    def roles(self) -> list[str]:
        return ["low", "high"]

    @property
    def names(self) -> list[str]:
        return [f"{role} {self.column}" for role in self.roles]

    @property
    def extremes(self) -> tuple[str, str]:
        return self.names[0], self.names[1]

    def refuse_small(self, subjects: Ints, least: int, hint: str) -> None:
        if (sizes := self.subjects_per_stratum(subjects)).min() < least:
            raise InputError(
                f"The column {quote(self.column)} of sampleMetadata has "
                f"{counted(sizes[0], 'subject')} "
                f"with a low value and {sizes[1]:,} with a high one, and at least {least} of "
                "each are needed.",
                f"Add samples, or use {named('outcome', 'classes')}. {hint}".strip(),
            )

    @property
    def contrasts(self) -> Floats:
        return self.values[None]

    @property
    def tamed(self) -> Self:
        """The normal scores of the ranks."""
        counts = np.bincount(self.codes, minlength=len(self.numbers))
        shares = (np.cumsum(counts) - counts / 2 + 0.125) / (counts.sum() + 0.25)
        return replace(self, numbers=np.array(list(map(NormalDist().inv_cdf, shares))))

    @property
    def loss(self) -> Loss:
        return Squared.of(self.values)

    def effects(self, values: Floats) -> tuple[Floats, Floats]:
        return slopes(values, self.values)

    def apparent(self, values: Floats) -> Floats:
        return unit_ranks(values) @ unit_ranks(self.values)

    def ordering(self, scores: Scores, *, refitted: bool) -> Ordering:
        ours, truth = unit_ranks(np.nan_to_num(scores.raw)), unit_ranks(scores.truth.astype(float))
        rho, size = float(ours @ truth) if truth.any() else np.nan, effective_size(scores.subjects)
        moves = (ours * truth - rho * (ours**2 + truth**2) / 2) / 2

        def shape(value: Floats) -> Floats:
            """Bonett and Wright's variance of Fisher's z, times the slope from there to here."""
            there, here = np.clip(2 * value - 1, -_NEARLY, _NEARLY), np.clip(rho, -_NEARLY, _NEARLY)
            slope = ratio(
                np.abs(there - here) + 1e-9 * (1 - here**2),
                np.abs(np.arctanh(there) - np.arctanh(here)) + 1e-9,
            )
            return slope**2 * (1 + there**2 / 2) / (4 * max(size - 3, 1))

        value = min((1 + rho) / 2, 1)
        return Ordering(value, moves, scores.subjects, shape, size / 2, scores.unscored, refitted)

    def _errors(self, scores: Scores) -> tuple[Floats, Floats]:
        """Squared: the predictions', and those of the mean, which is the guess without a model."""
        truth = self.numbers[scores.truth]
        mean = float(truth.mean())
        return (truth - np.nan_to_num(scores.raw, nan=mean)) ** 2, (truth - mean) ** 2

    def point_values(self, scores: Scores) -> dict[Metric, float]:
        rho = 2 * self.ordering(scores, refitted=False).value - 1
        return {R2: float(1 - self._errors(scores)[0].mean() / self.values.var()), SPEARMAN: rho}

    def measure(self, scores: Scores, *, refitted: bool) -> dict[Metric, Estimate]:
        order, (errors, spread) = self.ordering(scores, refitted=refitted), self._errors(scores)
        rho, low, high = 2 * np.array(order.estimate.numbers) - 1
        shares = ratio(errors, errors.sum()), ratio(spread, spread.sum())
        left = float(ratio(errors.sum(), spread.sum(), np.nan))
        least, most = log_interval(left, shares[0] - shares[1], scores.subjects, order.factors)
        # Timid predictions vary little, but another study of this size might have found more.
        r2 = Estimate(1 - left, (1 - most, max(1 - least, max(high, 0) ** 2 * refitted)))
        squares = log_interval(
            float(errors.mean()), shares[0] - 1 / len(errors), scores.subjects, order.factors
        )
        rmse = Estimate(float(np.sqrt(errors.mean())), (np.sqrt(squares[0]), np.sqrt(squares[1])))
        return {R2: r2, RMSE: rmse, SPEARMAN: Estimate(rho, (low, high))}

    def _plain(self, numbers: Floats) -> Floats:
        return 10 ** numbers.clip(max=300) if self.logged else numbers

    def predictions(self, scores: Scores) -> dict[str, Column]:
        return {
            "score": scores.shown,
            "prediction": self._plain(scores.shown) * (np.nan if scores.is_withheld else 1),
        }

    def rule(self, cutoff: float, scale: str) -> str:
        return f"The score is the predicted {self.label}."

    def tally(self, scores: Scores) -> dict[str, int]:
        return {"samples": len(scores.truth)}

    def describe_predictions(self, scores: Scores) -> str:
        low, high = (side.reduce(self._plain(scores.shown)) for side in (np.fmin, np.fmax))
        return f"{self.column} from {low:.4g} to {high:.4g}"

    def score_chart(self, scores: Scores, samples: Sequence[str]) -> Chart:
        truth = self.numbers[scores.truth]
        ends = np.array([truth.min(), truth.max()])
        series = [
            Series("Samples", truth, scores.shown, "points", samples),
            Series("", ends, ends, "curve", colour=-1),
        ]
        labels = (f"{word} {self.label}" for word in ("Observed", "Predicted"))
        return Chart(
            "",
            "Predicted against observed",
            next(labels),
            next(labels),
            series,
            "The grey line is a perfect prediction.",
        )

    def feature_chart(self, box: Box, unit: str) -> Chart:
        x, y = self.values[box.measured], box.values[box.measured]
        correlation, slope = (float(np.nan_to_num(own[0])) for own in slopes(y[None], x))
        ends = np.array([x.min(), x.max()])
        series = [
            Series("Measured", x, y, "points"),
            Series(
                "Imputed",
                self.values[~box.measured],
                box.values[~box.measured],
                "points",
                colour=-1,
            ),
            Series("Fit", ends, y.mean() + slope * (ends - x.mean()), "curve", colour=1),
        ]
        title = f"{box.feature}, r\xa0=\xa0{correlation:z.2f}"
        caption = "Each point is a sample; grey ones were imputed, and are not in the fitted line."
        return Chart("", title, self.label, unit, series, caption, small=True)

    @property
    def saved(self) -> SavedContinuous:
        return SavedContinuous(self.column, self.logged)

    @property
    def phrases(self) -> Phrases:
        ends = " to ".join(
            f"{end:.4g}" for end in self._plain(np.r_[self.numbers[:1], self.numbers[-1:]])
        )
        how = "continuous, and logged as it is skewed" if self.logged else "continuous"
        return Phrases(
            f"{counted(len(self.codes), 'sample')} with {self.column} from {ends}",
            f"to predict {self.column} ({how})",
            f"the correlation with {self.label}",
            f"Slope, per unit of {self.label}",
            "outcome",
            self.label,
        )


def _skew(values: Floats) -> float:
    return float(np.mean(((values - values.mean()) / values.std()) ** 3))
