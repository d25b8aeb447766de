"""Adjusted p-values, as R's p.adjust gives them."""

import numpy as np

from biosift.core.arrays import Floats

ADJUSTMENTS = {
    "bh": "Benjamini-Hochberg",
    "by": "Benjamini-Yekutieli",
    "holm": "Holm",
    "hochberg": "Hochberg",
    "bonferroni": "Bonferroni",
    "none": "None",
}


def adjust(p: Floats, method: str = "bh") -> Floats:
    """A NaN stays NaN and does not count as a test."""
    tests = int(np.count_nonzero(~np.isnan(p)))
    order, place = np.argsort(p)[:tests], np.arange(1, tests + 1)
    factors: dict[str, Floats | float] = {
        "bh": tests / place,
        "by": tests / place * (1 / place).sum(),
        "holm": tests + 1.0 - place,
        "hochberg": tests + 1.0 - place,
        "bonferroni": tests,
        "none": 1,
    }
    scaled = np.minimum(1, p[order] * factors[method])
    adjusted = np.full(len(p), np.nan)
    if method == "holm":
        adjusted[order] = np.maximum.accumulate(scaled)
    else:
        adjusted[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return adjusted
