"""What became of the samples and of the features."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from biosift.evaluation.analysis import Analysis
from biosift.pipeline.preparation import EXCLUSIONS


class Flow(NamedTuple):
    """lost: by the reason. parts: of those that were kept."""

    read: int
    lost: dict[str, int]
    kept: int
    parts: dict[str, int]
    events: int = 0


def sample_flow(analysis: Analysis) -> Flow:
    design = analysis.design
    lost = Counter(sorted(filter(None, design.sorting.left_out)))
    parts = dict(
        zip(design.outcome.names, np.bincount(design.outcome.strata).tolist(), strict=True)
    )
    return Flow(
        len(design.study.sample_ids),
        dict(lost),
        len(design.members),
        parts,
        design.outcome.event_count,
    )


def feature_flow(analysis: Analysis) -> Flow:
    """The parts are the models' signatures."""
    sorting, prepared = analysis.design.sorting, analysis.fitted.prepared
    reasons = np.take(np.array(EXCLUSIONS, dtype=object), prepared.exclusion)
    reasons[sorting.unsteady] = "unsteady in the pools"
    reasons[list(sorting.restated)] = "no measurement"
    lost = Counter(sorted(filter(None, reasons)))
    return Flow(len(reasons), dict(lost), len(prepared.usable), analysis.fitted.sizes)
