"""A cut-off that is to reach a sensitivity or a specificity on new samples."""

import numpy as np

from biosift.core.arrays import ratio
from biosift.core.settings import Aim
from biosift.outcomes.base import Scores


def cut_for(aim: Aim, scores: Scores) -> float:
    """From held-out scores, in units of the training scores' spread from their centre.

    A new sample falls into each gap between n others equally often, so k misses among those are
    k in n + 1 among new ones. The cut then moves halfway to the nearest sample of the other class
    beyond it, which costs nothing.
    """
    side = 1 if aim.is_sensitivity else -1
    standard = side * ratio(np.nan_to_num(scores.raw - scores.centre), scores.spread)
    is_aimed = scores.truth == aim.is_sensitivity
    toward, others = np.sort(standard[is_aimed]), standard[~is_aimed]
    misses = int((1 - aim.share) * (len(toward) + 1) + 1e-9)
    last = toward[np.clip(misses - 1, 0, len(toward) - 1)]
    beyond = others[others < last]
    return side * float((last + beyond.max()) / 2 if len(beyond) else last - 1e-9)
