"""Lasso, elastic net and ridge, tuned by cross-validated deviance as in cv.glmnet."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from biosift.core.arrays import Floats, Ints
from biosift.core.charts import Chart, Series
from biosift.core.options import option
from biosift.core.parallel import in_threads
from biosift.core.streams import Stream
from biosift.models.path import STEPS, TOLERANCE, Path, null_slopes, walk_path
from biosift.outcomes.base import EVERY_KIND, Kinds, Outcome
from biosift.selectors.base import Column, Details, Selection, Selector, Signature
from biosift.stats.ranks import places
from biosift.study import resampling
from biosift.study.cohort import Cohort
from biosift.study.tables import MOST_SAMPLES

_STOPS, _PATIENCE, _MOST_CELLS = (40, 55, 70, STEPS), 15, 2_000_000


@dataclass(frozen=True)
class Tuning:
    """The path on all samples, and the held-out deviance at each of its steps."""

    path: Path
    deviance: Floats
    standard_error: Floats

    def best(self, rule: str) -> int:
        lowest = int(self.deviance.argmin())
        slack = self.standard_error[lowest] if rule == "1se" else 0
        return int((self.deviance <= self.deviance[lowest] + slack).argmax())


def cross_validate(
    values: Floats,
    outcome: Outcome,
    folds: Ints,
    mixing: float,
    tolerance: float = TOLERANCE,
    *,
    whole: bool = False,
) -> Tuning:
    """The weakest penalties take most of the time, so unless `whole` the folds stop together once
    their deviance has clearly risen again. A large study has no room for all folds at once.
    """
    stops = [STEPS] if whole or not mixing or values.size > _MOST_CELLS else _STOPS
    count, loss = folds.max() + 1, outcome.loss

    def walk(left_out: int) -> Generator[Path]:
        kept = folds != left_out
        yield from walk_path(
            values.compress(kept, axis=1),
            outcome.take(kept).loss,
            mixing,
            stops,
            tolerance=tolerance,
        )

    def advance(walker: Generator[Path]) -> Path:
        path = next(walker)
        if len(stops) == 1:
            walker.close()
        return path

    walkers = list(map(walk, range(-1, count)))
    for _ in stops:
        path, *inner = in_threads(advance, walkers)
        losses = [
            own.deviances(values, loss, folds == fold, path.penalties)
            for fold, own in enumerate(inner)
        ]
        tuning = Tuning(path, *_mean_and_error(losses))
        lowest, deviance = tuning.best("min"), tuning.deviance
        if (
            lowest + _PATIENCE < len(deviance)
            and deviance[-1] > deviance[lowest] + tuning.standard_error[lowest] / 2
        ):
            break
    return tuning


def _mean_and_error(losses: Sequence[Floats]) -> tuple[Floats, Floats]:
    """Of each fold's (steps, samples)."""
    sizes = np.array([loss.shape[1] for loss in losses])
    if sizes.mean() >= 3:
        units = np.stack([loss.mean(axis=1) for loss in losses], axis=1)
    else:  # Folds this small have no mean worth comparing: the samples are the units.
        units, sizes = np.hstack(losses), np.ones(sizes.sum(), dtype=np.int64)
    deviance = np.average(units, axis=1, weights=sizes)
    variance = np.average((units - deviance[:, None]) ** 2, axis=1, weights=sizes)
    return deviance, np.sqrt(variance / (len(sizes) - 1))


@dataclass(frozen=True, kw_only=True)
class Penalised(Selector):
    references: ClassVar[tuple[str, ...]] = ("friedman", "kirpich")
    outcomes: ClassVar[Kinds] = EVERY_KIND
    most_samples: ClassVar[int] = MOST_SAMPLES
    least_threaded: ClassVar[int] = 5000
    fixed_mixing: ClassVar[float]

    penalty_rule: str = option(
        "min",
        "Choice of penalty",
        "The one-standard-error rule selects fewer features.",
        choices={"min": "Lowest deviance", "1se": "Strongest within one standard error of it"},
    )

    @property
    def l1_share(self) -> float:
        return self.fixed_mixing

    def description(self) -> str:
        rule = "its minimum" if self.penalty_rule == "min" else "the one-standard-error rule"
        mixing = f" (mixing {self.l1_share:g})" * ("mixing" in self.as_dict())
        return (
            f"Standardised features were modelled by {self.name} regression{mixing}, with the "
            f"penalty chosen by cross-validated deviance ({rule})."
        )

    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        folds = resampling.folds(cohort, stream.generator(), resampling.TUNING_FOLDS)
        tuning = cross_validate(cohort.values, cohort.outcome, folds, self.l1_share)
        path = tuning.path
        # Step 0 stands for an infinite penalty, which a ridge model never reaches.
        best = max(tuning.best(self.penalty_rule), int(self.l1_share == 0))
        weights, sizes = np.zeros((2, len(cohort.values)))
        sizes[path.features] = path.sizes[best]
        is_shared = path.weights.ndim > 2  # Each class has a weight, so their length is reported.
        weights[path.features] = (
            (sizes / path.sds)[path.features] if is_shared else path.weights[best]
        )
        signature = Signature(*path.model(cohort.outcome.loss, best))

        # The features left out follow in the order in which a weaker penalty would admit them.
        entry = np.full(len(weights), len(path.penalties))
        entry[path.features] = (np.cumsum(path.sizes != 0, axis=0) == 0).sum(axis=0)
        slope = null_slopes(cohort.values, cohort.outcome.loss) / path.sds
        rank = places(-sizes, entry, -slope)
        return Selection(
            {self.key: signature}, rank, partial(self._describe, tuning, best, weights)
        )

    def _describe(
        self, tuning: Tuning, best: int, weights: Floats, labels: Sequence[str]
    ) -> Details:
        penalties, deviance, error = tuning.path.penalties, tuning.deviance, tuning.standard_error
        curve = Series(
            "Held-out deviance", penalties, deviance, "curve", low=deviance - error,
            high=deviance + error,
        )  # fmt: skip
        chart = Chart(
            "tuning",
            "Choice of the penalty",
            "Penalty (lambda)",
            "Deviance",
            [curve],
            "Cross-validated deviance with one standard error. The dashed line is the choice.",
            log_x=True,
            x_mark=penalties[best],
        )
        notes = [f"The chosen penalty is {penalties[best]:.4g}."]
        if self.l1_share == 0:
            notes.append("Ridge keeps every feature: use its ranks, not its selection.")
        return Details(
            {f"{self.key}_coef": Column(weights, 0.0)},
            charts=[chart],
            notes=notes,
            why_empty="No feature lowered the cross-validated deviance enough to enter the model.",
        )


@dataclass(frozen=True, kw_only=True)
class Lasso(Penalised):
    name: ClassVar[str] = "lasso"
    fixed_mixing: ClassVar[float] = 1.0


@dataclass(frozen=True, kw_only=True)
class Ridge(Penalised):
    name: ClassVar[str] = "ridge"
    fixed_mixing: ClassVar[float] = 0.0


@dataclass(frozen=True, kw_only=True)
class ElasticNet(Penalised):
    name: ClassVar[str] = "elastic-net"

    mixing: float = option(0.5, "Mixing", "0 is ridge and 1 is the lasso.", bounds=(0, 1))

    @property
    def l1_share(self) -> float:
        return self.mixing
