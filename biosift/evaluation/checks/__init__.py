"""The registry of checks. Each is a small function that yields cautions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any

from biosift.core.cautions import Caution
from biosift.evaluation.analysis import Analysis
from biosift.evaluation.checks import measurements, new_cohort, selection
from biosift.evaluation.comparison import Comparison
from biosift.evaluation.prediction import Prediction

_OF_THE_DATA = (
    selection.subjects,
    selection.unused_events,
    selection.tied_columns,
    measurements.set_aside,
    measurements.logarithm,
    measurements.hidden_by_gaps,
    measurements.pools_and_blanks,
    selection.method,
)


def _of_each_method(comparison: Comparison) -> Iterator[Caution]:
    for analysis, check in product(comparison.analyses.values(), _OF_THE_DATA):
        yield from check(analysis)
    yield from selection.rivals(comparison.leading)


CHECKS: dict[type, Sequence[Callable[[Any], Iterable[Caution]]]] = {
    Analysis: (selection.rivals, selection.covariates, *_OF_THE_DATA),
    Comparison: (selection.skipped, selection.optimism, selection.covariates, _of_each_method),
    Prediction: (
        new_cohort.scale,
        new_cohort.gaps,
        new_cohort.reuse,
        new_cohort.labels,
        new_cohort.training,
    ),
}


def cautions_about(subject: Analysis | Comparison | Prediction) -> list[Caution]:
    """The gravest first."""
    found = dict.fromkeys(caution for check in CHECKS[type(subject)] for caution in check(subject))
    return sorted(found, key=lambda caution: -caution.weight)
