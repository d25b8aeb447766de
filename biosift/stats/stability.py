"""How alike the selections of several folds are. An undefined index is NaN."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from biosift.core.arrays import Floats, Ints


def frequencies(selections: Sequence[Ints], features: int) -> Floats:
    """The share of the selections that hold each feature."""
    return np.bincount(np.concatenate(selections), minlength=features) / len(selections)


def nogueira(selections: Sequence[Ints], features: int) -> float:
    """Nogueira et al. 2018: 1 for identical selections, about 0 for random ones."""
    frequency, count = frequencies(selections, features), len(selections)
    share = frequency.mean()
    if not 0 < share < 1:
        return np.nan
    variance = np.mean(frequency * (1 - frequency)) * count / (count - 1)
    return float(1 - variance / (share * (1 - share)))


def lustgarten(selections: Sequence[Ints], features: int) -> float:
    """Lustgarten et al. 2009, averaged over pairs. A pair with an empty or full set adds 0."""
    chosen = np.unique(np.concatenate(selections))
    member = np.array([np.isin(chosen, selection) for selection in selections], dtype=float)
    first, second = np.triu_indices(len(selections), 1)
    sizes = member.sum(axis=1)
    a, b, shared = sizes[first], sizes[second], (member @ member.T)[first, second]
    span = np.minimum(a, b) - np.maximum(0, a + b - features)
    if not sizes.any() or (sizes == features).all():
        return np.nan
    return float(np.mean((shared - a * b / features) / np.maximum(span, 1)))


def tradeoff(accuracy: float, stability: float) -> float:
    """The harmonic mean of accuracy and stability, as in Rinaudo et al. 2016."""
    return (
        2 * accuracy * stability / (accuracy + stability)
        if stability > 0 and not accuracy <= 0
        else 0.0
    )


class Stability(NamedTuple):
    nogueira: float = np.nan
    lustgarten: float = np.nan
    tradeoff: float = np.nan

    @classmethod
    def of(cls, selections: Sequence[Ints], features: int, accuracy: float) -> "Stability":
        if not selections:
            return cls()
        index = lustgarten(selections, features)
        return cls(nogueira(selections, features), index, tradeoff(accuracy, index))
