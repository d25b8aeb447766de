"""Replicates that nobody declared. Split between folds, they would validate noise.

Samples are replicates if they resemble each other more than others of their class do, and no
factor that the classes share, such as time or batch, explains it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from biosift.core.arrays import Floats, Ints, ratio
from biosift.stats.ranks import average_ranks
from biosift.study.groupings import FEW_GROUPS, Grouping

_FEW_FEATURES, _MOST_FEATURES = 10, 500
_LIKELY, _CLEAR = 2, 4  # Standard errors of the likeness within groups drawn at random.
_SLIGHT, _TECHNICAL, _TIGHT = 0.2, 0.5, 0.75  # Likenesses.
_MANY_GROUPS = 10  # In a class.


@dataclass(frozen=True)
class Likeness:
    """Mean correlations between samples.

    within: of a group's samples, beyond that of any two of their class.
    least: the same, in the class where it is lowest.
    across: with the group's counterpart in another class.
    clarity: `within` in standard errors.
    is_paired: whether a name means one subject in all classes, or each class counts its own.
    """

    grouping: Grouping
    within: float
    least: float
    across: float
    clarity: float
    is_paired: bool

    @property
    def own(self) -> float:
        """The likeness that is left without what the classes share."""
        return float(ratio(self.within - self.across, 1 - self.across))

    @property
    def is_certain(self) -> bool:
        return self.grouping.is_named or self.own >= _TECHNICAL

    @property
    def shows_replicates(self) -> bool:
        grouping, counts = self.grouping, self.grouping.groups_per_class
        are_few = counts.min() < FEW_GROUPS
        if grouping.is_named and not are_few:
            return self.clarity >= _LIKELY
        if self.clarity < _CLEAR:
            return False
        if self.own >= _TIGHT:
            return True
        # A treatment that unfolds over time groups the treated samples alone.
        if grouping.is_factor or self.least < self.within / 3:
            return False
        if counts.max() >= _MANY_GROUPS:
            is_own = self.own / self.within * self.clarity >= _CLEAR
        else:  # A counterpart that was found by its likeness is somewhat alike by chance.
            is_own = self.across < self.least * (0.75 if grouping.is_nested else 1 / 3)
        needed = _TECHNICAL if counts.min() == 2 else _SLIGHT if are_few else 0
        return is_own and self.own >= needed


def find_replicates(values: Floats, members: Ints, offered: Sequence[Grouping]) -> Likeness | None:
    """A column named like the subjects' wins, the coarsest first; else the clearest grouping."""
    if not offered:
        return None
    step = -(-len(values) // _MOST_FEATURES)
    profiles = _Profiles(values[::step, members], offered[0].labels)
    shown = [found for found in map(profiles.likeness, offered) if found.shows_replicates]
    if named := [found for found in shown if found.grouping.is_named]:
        return min(named, key=lambda found: len(found.grouping.sizes))
    return max(shown, key=lambda found: found.clarity, default=None)


class _Profiles:
    """Each sample's ranks within its class, so that a product of two is a correlation.

    Means over pairs come from sums of profiles: nothing grows with the square of the samples.
    """

    def __init__(self, values: Floats, labels: Ints) -> None:
        self.rows = np.empty(values.shape[::-1])
        moments = []
        for label in range(labels.max() + 1):
            own = values[:, labels == label]
            middles = (np.count_nonzero(~np.isnan(own), axis=1, keepdims=True) + 1) / 2
            rows = np.where(np.isnan(own), 0, average_ranks(own) - middles).T
            if len(own) >= _FEW_FEATURES:  # Dilution would drown all other likeness.
                rows -= rows.mean(axis=1, keepdims=True)
            rows *= ratio(1, np.linalg.norm(rows, axis=1, keepdims=True))
            self.rows[labels == label] = rows
            products = rows @ rows.T if len(rows) < len(own) else rows.T @ rows
            pairs, selves = len(rows) * (len(rows) - 1), np.trace(products)
            mean = ratio(np.square(rows.sum(axis=0)).sum() - selves, pairs)
            moments.append(
                (pairs, mean, ratio(np.square(products).sum() - selves, pairs) - mean**2)
            )
        self.pairs, self.means, self.variances = np.array(moments).T
        self.squares = np.vecdot(self.rows, self.rows)

    def likeness(self, grouping: Grouping) -> Likeness:
        totals, group_pairs = self._pair_sums(grouping.groups)
        pairs = np.bincount(grouping.group_labels, group_pairs)
        name_totals, name_pairs = self._pair_sums(grouping.codes)
        across = float(ratio(name_totals.sum() - totals.sum(), name_pairs.sum() - pairs.sum()))
        excess = np.bincount(grouping.group_labels, totals) - pairs * self.means
        variance = 2 * self.variances @ (pairs * (1 - pairs / self.pairs))
        shared_names = len(grouping.sizes) - grouping.name_count
        is_paired = across > 0 and across**2 * shared_names > _CLEAR**2 * self.variances.mean()
        if grouping.is_nested and grouping.groups_per_class.max() < _MANY_GROUPS:
            across = self._closest_across(grouping)  # The names may hide a factor.
        return Likeness(
            grouping,
            within=excess.sum() / pairs.sum(),
            least=(excess[pairs > 0] / pairs[pairs > 0]).min(),
            across=max(across, 0),
            clarity=float(ratio(excess.sum(), np.sqrt(max(variance, 0)))),
            is_paired=bool(is_paired),
        )

    def _closest_across(self, grouping: Grouping) -> float:
        """A group's mean correlation with the most similar group of another class."""
        means, labels = self._sums(grouping.groups) / grouping.sizes[:, None], grouping.group_labels
        return float(np.where(labels[:, None] != labels, means @ means.T, -1).max(axis=1).mean())

    def _sums(self, groups: Ints) -> Floats:
        order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
        return np.add.reduceat(self.rows[order], np.cumsum(sizes) - sizes)

    def _pair_sums(self, groups: Ints) -> tuple[Floats, Ints]:
        """For each group: the sum of the correlations of its ordered pairs, and their number."""
        sums, sizes = self._sums(groups), np.bincount(groups)
        return np.vecdot(sums, sums) - np.bincount(groups, self.squares), sizes * (sizes - 1)
