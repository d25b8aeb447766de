"""Which features enter a panel, and in what order."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from biosift.core.arrays import Bools, Floats, Ints, ratio
from biosift.selectors.panel_evidence import Evidence
from biosift.stats.decorrelation import unit
from biosift.study.annotations import same_compound

_NEARLY_AS_STRONG = 0.75
_COMPARABLE = 0.5  # Of an effect. With less, a correlated feature is a reference, not a copy.
_HELPER_RISK = 0.01  # That any feature goes ahead of its turn by chance.
_WORTH_A_JUMP = 0.02  # In the primary metric.
_RIDGE = 3  # Samples' worth, which keeps a few entries from explaining a small study exactly.


class Entry(NamedTuple):
    """explained: the outcome's share, by this entry and those before it."""

    feature: int
    stands_for: Ints
    explained: float


@dataclass(frozen=True)
class Candidates:
    """groups: (features,) codes of the compounds, with -1 or NaN for none."""

    evidence: Evidence
    max_correlation: float
    groups: Floats | Ints
    mz: Floats
    rt: Floats

    def likeness(self, feature: int) -> Floats:
        """How closely each feature copies this one: a correlation, or 2 for its compound's ions."""
        effects, correlations = (
            self.evidence.effects,
            self.evidence.rows @ self.evidence.rows[feature],
        )
        shared = effects @ effects[feature]
        within = (correlations - shared) / (self._unexplained * self._unexplained[feature])
        is_ion = same_compound(self.mz, self.rt, correlations, feature, self.max_correlation)
        is_ion |= (self.groups == self.groups[feature]) & (self.groups >= 0)
        is_ion[feature] = True
        return np.where(is_ion, 2, within.clip(max=1) * (shared >= _COMPARABLE * shared[feature]))

    @cached_property
    def _unexplained(self) -> Floats:
        return np.sqrt(np.maximum(1 - self.evidence.strength**2, 1e-6))

    def entries(self, eligible: Bools, most: int) -> list[Entry]:
        return list(islice(self._in_order(eligible), most))

    def _in_order(self, eligible: Bools) -> Iterator[Entry]:
        """By merit, which is steady, unless another feature clearly adds more to those before."""
        evidence, is_left = self.evidence, np.ones(len(eligible), dtype=bool)
        strength, fit = evidence.strength, _Fit(evidence)
        merit = evidence.merit(fit.left)
        while is_left.any():
            if len(fit.left) > 1:  # With more than two classes, those not yet told apart lead.
                merit = evidence.merit(fit.left)
            is_due = is_left & eligible
            best = int(np.where(is_due, merit, -1).argmax()) if is_due.any() else None
            helper = fit.most_helpful(is_left)
            if helper != best and eligible.any() and fit.clearly_beats(helper, best):
                best = helper
            if best is None:
                return
            # Which ion of a compound scores best is chance; which is most intense is not.
            likeness = self.likeness(best) * is_left
            merged, ions = (
                likeness > self.max_correlation,
                likeness > (1 + self.max_correlation) / 2,
            )
            ions &= strength >= _NEARLY_AS_STRONG * strength[best]
            ions &= evidence.level > evidence.level[best] + evidence.sd[best] / 2
            if ions.any():
                best = int(np.where(ions, evidence.level, -np.inf).argmax())
                merged |= self.likeness(best) * is_left > self.max_correlation
            is_left &= ~merged
            merged[best] = False
            yield Entry(best, np.flatnonzero(merged), fit.add(best))


class _Fit:
    """The least-squares fit of the outcome to the entries so far."""

    def __init__(self, evidence: Evidence) -> None:
        self.rows, self.left = evidence.rows, evidence.targets.astype(float)
        self.axes = np.empty((0, self.rows.shape[1]))
        self.slopes, self.lengths = evidence.effects.astype(float), np.ones(len(self.rows))
        self.freedom = self.rows.shape[1] - len(evidence.units.covariates) - len(self.left) - 1
        self.explained, self.outcome = 0.0, evidence.units.outcome

    def _rest_of(self, feature: int) -> Floats:
        return self.rows[feature] - self.axes @ self.rows[feature] @ self.axes

    def _explained_with(self, feature: int) -> float:
        rest = self._rest_of(feature)
        gain = np.square(self.left @ rest).mean() / (rest @ rest + _RIDGE / len(rest))
        return self.explained + float(gain)

    def add(self, feature: int) -> float:
        rest, self.explained = self._rest_of(feature), self._explained_with(feature)
        axis = rest / np.sqrt(rest @ rest + 1e-9)
        along, shares = self.rows @ axis.astype(self.rows.dtype), self.left @ axis
        self.left -= np.outer(shares, axis)
        self.slopes -= np.outer(along, shares)
        self.lengths -= along**2
        self.axes = np.vstack([self.axes, axis])
        return self.explained

    def most_helpful(self, among: Bools) -> int:
        gains = np.vecdot(self.slopes, self.slopes) / (self.lengths + 1e-3)
        return int(np.where(among, gains, -1).argmax())

    def clearly_beats(self, helper: int, due: int | None) -> bool:
        """Whether it adds more than the feature whose turn it is, beyond chance and to matter."""
        bar = chdtri(len(self.left), _HELPER_RISK / len(self.rows))
        if (own := self._chi_square(helper)) <= bar:
            return False
        before = self.explained if due is None else self._explained_with(due)
        low, high = self.outcome.expected(np.array([before, self._explained_with(helper)]))
        is_ahead = due is None or own > bar + self._chi_square(due)
        return bool(is_ahead and high - low >= _WORTH_A_JUMP)

    def _chi_square(self, feature: int) -> float:
        """For what it adds, with the larger of the plain and the sandwich variance."""
        rest, freedom = self._rest_of(feature), max(self.freedom - len(self.axes), 0)
        directions = unit(self.left)
        effects = directions @ rest
        errors = np.square(rest - effects @ directions) + 1e-9
        variances = np.maximum(errors.sum(), len(errors) * directions**2 @ errors)
        return float(freedom * np.log1p(ratio(effects**2, variances).sum()))
