"""A cut-off that is to reach a sensitivity or a specificity on new samples."""

import numpy as np

from biosift.core.arrays import ratio
from biosift.core.settings import Aim
from biosift.outcomes.base import Scores


def cut_for(aim: Aim, scores: Scores) -> float:
    """From held-out scores, in units of the training scores' spread from their centre.

    A new sample falls into each gap between n others equally often, so k misses among those are
    k in n + 1 among new ones.
    """
    side = 1 if aim.is_sensitivity else -1
    own = scores.take(scores.truth == aim.is_sensitivity)
    toward = np.sort(side * ratio(np.nan_to_num(own.raw - own.centre), own.spread))
    misses = int((1 - aim.share) * (len(toward) + 1) + 1e-9)
    return side * float(toward[np.clip(misses - 1, 0, len(toward) - 1)] - 1e-9)
