"""R2Y, Q2Y and the permutation test of Q2Y, for any signature that PLS-DA models."""

import numpy as np

from biosift.core.arrays import Ints
from biosift.core.streams import Stream
from biosift.models.pls_model import comparable
from biosift.models.plsda import fit_quality
from biosift.study.cohort import Cohort

PERMUTATIONS = 1000
_COLUMNS = ("pls_components", "apparent_r2y", "apparent_q2y", "apparent_q2y_p")


def pls_quality(cohort: Cohort, features: Ints, stream: Stream) -> dict[str, float]:
    """All are apparent figures: the features were chosen on these samples and labels."""
    if not len(features):
        return dict.fromkeys(_COLUMNS, np.nan)
    donors = cohort.permutations((stream / "q2y").generator(), PERMUTATIONS)
    targets = comparable(cohort.outcome.targets)[:, np.vstack([np.arange(cohort.size), donors])]
    pls = fit_quality(cohort.values[features], targets)
    p_value = np.mean(pls.q2 >= pls.q2[0] - 1e-12)
    return dict(zip(_COLUMNS, (pls.components[0], pls.r2[0], pls.q2[0], p_value), strict=True))
