"""Data with known truth: Kirpich's simulated design, and Rinaudo's spike in a real study."""

import bisect
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from biosift.core.arrays import Bools, Floats
from biosift.core.errors import InputError
from biosift.core.naming import named
from biosift.core.streams import Stream
from biosift.outcomes.kinds import simulated_outcome
from biosift.selectors.anova import Anova
from biosift.stats.multiplicity import adjust
from biosift.study.cohort import Cohort

SPIKE_FDR = 0.05
LARGEST_FACTOR = 10
_FACTORS = np.geomspace(1, LARGEST_FACTOR, 232)  # Steps of 1%.

Measure = tuple[str, float]  # Its name, and the effect size that it concerns or 0.


@dataclass(frozen=True)
class Replicate:
    """`groups` are the features over which each measure is the share selected."""

    cohort: Cohort
    is_true: Bools
    groups: Mapping[Measure, Bools]

    def measures(self, selected: Bools) -> dict[Measure, float]:
        shares = {
            key: float(selected[rows].mean()) for key, rows in self.groups.items() if rows.any()
        }
        false_share = (selected & ~self.is_true).sum() / max(int(selected.sum()), 1)
        return shares | {("false_discovery_proportion", 0.0): float(false_share)}


@dataclass(frozen=True)
class Kirpich:
    """One equicorrelated block per effect size, then independent features."""

    samples: int
    features: int
    correlation: float
    effects: tuple[float, ...]
    shifted: int
    block_share: float
    mean_shape: float
    outcome: str = "classes"
    classes: int = 2

    def __post_init__(self) -> None:
        if len(self.effects) * self.block > self.features:
            raise InputError(
                f"{len(self.effects)} blocks of {self.block} do not fit in {self.features} "
                "features.",
                f"Raise {named('features')}, or lower {named('block_share')} or "
                f"{named('shifted')}.",
            )

    @property
    def block(self) -> int:
        return max(self.shifted, round(self.block_share * self.features))

    def draw(self, stream: Stream) -> Replicate:
        rng = (stream / f"{self.samples} {self.features} {self.correlation}").generator()
        outcome, patterns = simulated_outcome(self.outcome, self.classes, self.samples, rng)
        values = rng.standard_normal((self.features, self.samples))
        place, blocked = np.arange(self.features), len(self.effects) * self.block
        shared = rng.standard_normal((len(self.effects), self.samples)).repeat(self.block, axis=0)
        values[:blocked] *= np.sqrt(1 - self.correlation)
        values[:blocked] += np.sqrt(self.correlation) * shared
        values += rng.gamma(self.mean_shape, 1 / self.mean_shape, (self.features, 1))
        effect = np.full(self.features, np.nan)
        effect[:blocked] = np.repeat(self.effects, self.block)
        is_shifted = (place < blocked) & (place % self.block < self.shifted)
        values[is_shifted] += (
            effect[is_shifted, None] * patterns[np.arange(is_shifted.sum()) % len(patterns)]
        )
        groups = {("power", size): is_shifted & (effect == size) for size in self.effects}
        groups |= {("correlated_rate", e): ~is_shifted & (effect == e) for e in self.effects}
        groups["type_i_error", 0.0] = place >= blocked
        # The truth must not sit where a method's tie-break would find it.
        order = rng.permutation(self.features)
        shuffled = {key: rows[order] for key, rows in groups.items()}
        is_true = (is_shifted & (effect != 0))[order]
        return Replicate(Cohort.independent(values[order], outcome), is_true, shuffled)


@dataclass(frozen=True)
class SpikeIn:
    """A study without its significant features. `log_base` is 0 for raw values."""

    cohort: Cohort
    p: Floats
    log_base: int

    @classmethod
    def of(cls, cohort: Cohort, log_base: int) -> "SpikeIn":
        p = _mann_whitney(cohort)
        quiet = np.flatnonzero(adjust(p) > SPIKE_FDR)
        if len(quiet) < 2:
            raise InputError(
                "The spike-in needs at least two features that do not differ between the "
                f"classes, and dataMatrix has {len(quiet)}.",
                "Give the unfiltered matrix.",
            )
        return cls(cohort.features(quiet), p[quiet], log_base)

    def draw(self, stream: Stream) -> Replicate:
        target = int(stream.generator().integers(len(self.p)))
        tries = self._scaled(target)
        p = _mann_whitney(tries)

        def is_detected(own: float) -> bool:
            trial = np.where(np.arange(len(self.p)) == target, own, self.p)
            return bool(adjust(trial)[target] <= SPIKE_FDR)

        levels = np.unique(p[~np.isnan(p)])
        first_hidden = bisect.bisect_left(levels, True, key=lambda own: not is_detected(own))
        hidden = np.flatnonzero(np.isin(p, levels[first_hidden:]))
        values = self.cohort.values.copy()
        values[target] = tries.values[hidden.max(initial=0)]
        is_target = np.arange(len(values)) == target
        groups = {("sensitivity", 0.0): is_target, ("type_i_error", 0.0): ~is_target}
        return Replicate(replace(self.cohort, values=values), is_target, groups)

    def _scaled(self, target: int) -> Cohort:
        """One row for each factor: the target with its cases scaled by it."""
        factors = np.where(self.cohort.case, _FACTORS[:, None], 1)
        row = self.cohort.values[target]
        values = row + np.emath.logn(self.log_base, factors) if self.log_base else row * factors
        return replace(self.cohort, values=values)


def _mann_whitney(cohort: Cohort) -> Floats:
    return Anova(test="mann-whitney").run_test(cohort).p
