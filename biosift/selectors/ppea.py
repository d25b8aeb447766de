"""PPEA: rank features by how often small random models that hold them predict well.

Liu et al. 2011, doi:10.1371/journal.pone.0024233.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar

import numpy as np
from scipy.special import pdtr

from biosift.core import progress
from biosift.core.arrays import Floats, Ints, blocks, ratio, take_rows
from biosift.core.charts import Chart, Series
from biosift.core.jit import kernel
from biosift.core.naming import named
from biosift.core.options import option
from biosift.core.parallel import in_threads
from biosift.core.streams import Stream
from biosift.models.centroids import Draws, tune
from biosift.selectors.base import PAM_SCALE, Column, Details, Selection, Selector, Signature
from biosift.selectors.pam import tuned_signature, tuning_chart
from biosift.stats.effects import class_moments
from biosift.stats.linear_tests import linear_test
from biosift.stats.ranks import average_ranks, places
from biosift.study.cohort import Cohort
from biosift.study.resampling import TUNING_FOLDS, half_splits

CHECK_EVERY = 10_000
MOST_DRAWN = 60
ENOUGH_SUCCESSES = 1000
SETTLED = 0.99
MODEL_SIZES = (10, 15, 20)
_DRAWS_PER_SUCCESS = 3200  # Rarer successes, 100 in a full run, cannot rank the features.
_HOPELESS = 0.005
_DRAWS_PER_TASK = 1000
_TRACKED = 10


@dataclass
class Tally:
    """tried and succeeded: (features,), the paper's T and S.

    needs: for each draw, the error limit above which it would succeed.
    history: at each check, the draws so far and every feature's predictive power.
    """

    tried: Ints
    succeeded: Ints
    successes: int = 0
    needs: list[Floats] = field(default_factory=list)
    history: list[tuple[int, Floats]] = field(default_factory=list)

    @property
    def power(self) -> Floats:
        return ratio(self.succeeded, self.tried)

    @property
    def least_successes(self) -> int:
        return max(1, sum(map(len, self.needs)) // _DRAWS_PER_SUCCESS)

    @property
    def can_rank(self) -> bool:
        return self.successes >= self.least_successes

    @property
    def is_hopeless(self) -> bool:
        """Whether so few successes rule out the rate that a ranking needs."""
        return bool(pdtr(self.successes, self.history[-1][0] / _DRAWS_PER_SUCCESS) < _HOPELESS)

    def has_settled(self) -> bool:
        if len(self.history) < 2 or self.successes < ENOUGH_SUCCESSES:
            return False
        before, now = average_ranks(np.stack([power for _, power in self.history[-2:]]))
        if not (np.ptp(before) and np.ptp(now)):
            return bool(np.array_equal(before, now))
        return bool(np.corrcoef(before, now)[0, 1] >= SETTLED)


@dataclass(frozen=True, kw_only=True)
class Ppea(Selector):
    name: ClassVar[str] = "ppea"
    scale: ClassVar[str] = PAM_SCALE
    least_threaded: ClassVar[int] = 0
    references: ClassVar[tuple[str, ...]] = ("liu", "tibshirani")

    max_draws: int = option(
        320_000,
        "Most draws",
        "It stops earlier once the ranking settles, or if too few succeed.",
        bounds=(100, 10**7),
    )
    max_error: float = option(
        0.2,
        "Error limit",
        "The balanced error below which a draw succeeds and a final model is accepted.",
        bounds=(0.01, 0.5),
    )
    credit: str = option(
        "survivors",
        "Credit for a success",
        "Which of a successful draw's features gain predictive power.",
        choices={"survivors": "Features that survived shrinkage", "all": "All drawn features"},
    )
    min_mean: float = option(
        0.0,
        "Pre-filter: least mean level",
        "On the scale of the data matrix. 0 turns it off.",
        bounds=(0, 10**15),
    )
    min_fold_change: float = option(
        1.0,
        "Pre-filter: least fold change",
        "Between the class means of unlogged input, either way. The paper uses 1.5; 1 is off.",
        bounds=(1, 1000),
    )
    max_p: float = option(
        1.0,
        "Pre-filter: largest t-test p",
        "The paper uses 0.05; 1 turns it off.",
        bounds=(0, 1),
    )

    def description(self) -> str:
        return (
            "Features were ranked with the Predictive Power Estimation Algorithm (at most "
            f"{self.max_draws:,} draws, error limit {self.max_error:.0%}), and a nearest shrunken "
            "centroid model was fitted to the top ranks."
        )

    def select(self, cohort: Cohort, stream: Stream) -> Selection:
        candidates = self._prefilter(cohort)
        tally = self.estimate(cohort, candidates, stream)
        is_candidate = np.isin(np.arange(len(cohort.values)), candidates)
        rank = places(-tally.power, -tally.succeeded, ~is_candidate)
        if not tally.can_rank:  # The draws say nothing, and the order of the ids even less.
            rank = places(linear_test(cohort.values, cohort.outcome.contrasts).p)
        models: list[Draws] = []
        signature = Signature()
        for size in MODEL_SIZES if tally.can_rank else ():
            top = np.flatnonzero((rank <= size) & is_candidate)
            tuned, found = tuned_signature(cohort, top, stream / "model", balanced=True)
            models.append(tuned)
            if tuned.best_errors[0] <= self.max_error:
                signature = found
                break
        return Selection({self.key: signature}, rank, partial(self._describe, tally, rank, models))

    def _prefilter(self, cohort: Cohort) -> Ints:
        values, keep = cohort.values, np.ones(len(cohort.values), dtype=bool)
        if self.min_mean:
            means = values.mean(axis=1)
            keep &= (cohort.log_base**means if cohort.log_base else means) >= self.min_mean
        if self.min_fold_change > 1:
            keep &= _fold_changes(cohort) >= self.min_fold_change
        if self.max_p < 1:
            keep &= linear_test(values, cohort.outcome.contrasts).p <= self.max_p
        return np.flatnonzero(keep)

    def estimate(self, cohort: Cohort, candidates: Ints, stream: Stream) -> Tally:
        """Draw until the ranking settles, or clearly cannot, or `max_draws` is reached."""
        tally = Tally(*np.zeros((2, len(cohort.values)), dtype=np.int64))
        if not len(candidates):
            return tally
        values = take_rows(cohort.values, candidates)
        with progress.bar("Drawing", self.max_draws) as advance:
            for batch in blocks(self.max_draws, 1, CHECK_EVERY):
                tasks = blocks(batch.stop - batch.start, 1, _DRAWS_PER_TASK)
                draw = partial(self._draw, values, cohort, stream / batch.start)
                for drawn, credited, successes, needs in in_threads(draw, tasks):
                    np.add.at(tally.tried, candidates[drawn], 1)
                    np.add.at(tally.succeeded, candidates[credited], 1)
                    tally.successes += successes
                    tally.needs.append(needs)
                tally.history.append((batch.stop, tally.power))
                advance(batch.stop - batch.start)
                if tally.has_settled() or tally.is_hopeless:
                    break
        return tally

    def _draw(
        self, values: Floats, cohort: Cohort, stream: Stream, task: slice
    ) -> tuple[Ints, Ints, int, Floats]:
        rng, count = (stream / task.start).generator(), task.stop - task.start
        folds = half_splits(cohort, rng, count, TUNING_FOLDS)
        training = int((folds >= 0).sum(axis=1).min())
        size = max(1, min(training // 2, MOST_DRAWN, len(values) - 1))
        features = np.empty((count, size), dtype=np.uint32)
        _draw_features(rng.random((count, size)), np.arange(len(values)), features)
        draws = tune(values, cohort.case, features, folds, balanced=True)
        success = (draws.best_errors <= self.max_error) & (draws.test_errors < self.max_error)
        credited = success[:, None] & ((draws.weights != 0) | (self.credit == "all"))
        needs = np.fmax(draws.best_errors, draws.test_errors).astype(np.float32)
        return features.ravel(), features[credited], int(success.sum()), needs

    def _describe(
        self, tally: Tally, rank: Ints, models: list[Draws], labels: Sequence[str]
    ) -> Details:
        columns = {
            "ppea_power": Column(tally.power, 0.0),
            "ppea_tried": Column(tally.tried, 0),
            "ppea_succeeded": Column(tally.succeeded, 0),
        }
        if not tally.history:
            return Details(columns, why_empty="No feature passed the pre-filter. Relax it.")
        draws = tally.history[-1][0]
        ending = "settled" if tally.has_settled() else "had not settled"
        note = f"{tally.successes:,} of {draws:,} draws succeeded, and the ranking {ending}."
        if not models:
            needed = np.sort(np.concatenate(tally.needs))[tally.least_successes - 1]
            why_empty = (
                f"{tally.successes:,} of {draws:,} draws had an error below {self.max_error:.0%}, "
                "too few to rank the features, so the ranks are a t test's. Enough would succeed "
                f"with {named('max_error')} {min(np.floor(needed * 100 + 1.001) / 100, 0.5):.2f}."
            )
            return Details(columns, notes=[note], why_empty=why_empty)
        why_empty = (
            "The best model of the top ranks had a cross-validated error of "
            f"{min(model.best_errors[0] for model in models):.0%}, above the limit of "
            f"{self.max_error:.0%}."
        )
        charts = [*_convergence_charts(tally, rank, labels), tuning_chart(models[-1])]
        return Details(columns, charts=charts, notes=[note], why_empty=why_empty)


def _fold_changes(cohort: Cohort) -> Floats:
    """The larger class mean over the smaller; of geometric means after a logarithm."""
    low, high = np.sort(class_moments(cohort.values, cohort.outcome.codes)[1], axis=1).T
    return cohort.log_base ** (high - low) if cohort.log_base else ratio(high, low, np.inf)


def _convergence_charts(tally: Tally, rank: Ints, labels: Sequence[str]) -> list[Chart]:
    """The paper's figures 2 and 3."""
    order, ranks = np.argsort(rank), np.arange(1, len(rank) + 1)
    names = [labels[feature] for feature in order]
    charts = [
        Chart(
            f"ppea_{name}",
            title,
            "Rank",
            label,
            [Series(label, ranks, numbers[order], "curve", names)],
            caption,
            log_x=True,
        )
        for name, title, label, numbers, caption in (
            (
                "tried",
                "Times drawn",
                "Draws (T)",
                tally.tried,
                "Every feature has the same chance.",
            ),
            (
                "succeeded",
                "Successes",
                "Successful draws (S)",
                tally.succeeded,
                "Successful draws that credit it.",
            ),
            (
                "power",
                "Predictive power",
                "Successes / times drawn",
                tally.power,
                "Features are ranked by this.",
            ),
        )
    ]
    draws = [count for count, _ in tally.history]
    past = np.array([places(-power, rank)[order[:_TRACKED]] for _, power in tally.history])
    lines = [Series(name, draws, line) for name, line in zip(names, past.T, strict=False)]
    caption = "The ranks that the final top features held at each check. Flat lines have settled."
    return [*charts, Chart("ppea_convergence", "Top ranks", "Draws", "Rank", lines, caption)]


@kernel
def _draw_features(uniforms: Floats, pool: Ints, features: Ints) -> None:
    """Fill each row without replacement, by a partial shuffle of `pool`."""
    for draw in range(len(features)):
        for place in range(features.shape[1]):
            pick = place + int(uniforms[draw, place] * (len(pool) - place))
            pool[place], pool[pick] = pool[pick], pool[place]
            features[draw, place] = pool[place]
