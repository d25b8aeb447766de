"""Each kind of outcome from sampleMetadata, from model.json, and from chance.

An outcome that was read covers every sample, and those that take no part are UNLABELLED.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from biosift.core.arrays import Floats
from biosift.core.errors import InputError
from biosift.core.naming import named
from biosift.core.settings import Contrast, Labelling
from biosift.core.text import as_numbers
from biosift.outcomes.base import Outcome
from biosift.outcomes.classes import Categorical, classes_of
from biosift.outcomes.continuous import Continuous
from biosift.outcomes.levels import (
    MOST_NUMERIC_LEVELS,
    Cells,
    loosely,
    read_classes,
    read_known_classes,
)
from biosift.outcomes.numeric import read_numbers
from biosift.outcomes.saved import SavedClasses, SavedContinuous, SavedOutcome
from biosift.outcomes.survival import Survival

Lookup = Callable[[str], tuple[str, Cells]]  # An event column's own name, and its cells.
_CENSORING = 0.6  # Against a hazard of 1, which leaves about 40% without the event.


def read_outcome(
    column: str, cells: Cells, aside: Counter[str], contrast: Contrast, lookup: Lookup
) -> Outcome:
    kind, names_classes = contrast.outcome, contrast.case or contrast.control
    if kind == "auto":
        is_continuous = not names_classes and _mostly_numbers(cells)
        kind = "survival" if contrast.event else "continuous" if is_continuous else "classes"
    if (kind == "survival") != bool(contrast.event):
        raise InputError(
            f"{named('outcome', 'survival')} needs {named('event')}, and the others take none.",
            f"Give the times as {named('response')}, and whether the event happened as "
            f"{named('event')}.",
        )
    if kind == "classes":
        return read_classes(column, cells, aside, contrast)
    if contrast.control or (contrast.case and kind == "continuous"):
        raise InputError(
            f"{named('control' if contrast.control else 'case')} names a class, and this "
            "outcome has none.",
            "Leave it empty.",
        )
    if kind == "continuous":
        return Continuous.read(column, cells)
    return Survival.read(column, cells, *lookup(contrast.event), contrast.case)


def _mostly_numbers(cells: Cells) -> bool:
    levels = set(filter(None, cells))
    numbers = sum(as_numbers([level]) is not None for level in levels)
    return numbers > max(MOST_NUMERIC_LEVELS, len(levels) / 2)


def restore_outcome(saved: SavedOutcome) -> Outcome:
    """Without any sample."""
    none = np.empty(0)
    if isinstance(saved, SavedClasses):
        return classes_of(saved.column, none.astype(np.int64), list(map(tuple, saved.classes)))
    if isinstance(saved, SavedContinuous):
        return Continuous.of(saved.column, none, logged=saved.log10)
    return replace(
        Survival.of(saved.column, none, none), event=saved.event, words=tuple(saved.events)
    )


def read_known_outcome(known: Outcome, cells: Cells, given: Labelling, lookup: Lookup) -> Outcome:
    """A model's outcome in a new cohort, which may name its columns and classes as `given`."""
    if isinstance(known, Categorical):
        return read_known_classes(known, cells, given)
    if isinstance(known, Continuous):
        return Continuous.of(known.column, read_numbers(known.column, cells), logged=known.logged)
    assert isinstance(known, Survival)
    event, states = lookup(given.event or known.event)
    is_alike = {loosely(state) for state in states if state} & set(known.words)
    return Survival.read(
        known.column, cells, event, states, given.case or (known.words if is_alike else ())
    )


def simulated_outcome(
    kind: str, classes: int, size: int, rng: np.random.Generator
) -> tuple[Outcome, Floats]:
    """An outcome, and (patterns, samples) that its markers follow in turn, times their effect.

    A marker of classes is shifted in one of them. Any other marker differs by its effect between
    subjects one standard deviation above and below the mean of the outcome, or of the log hazard.
    """
    if kind in ("auto", "classes"):
        codes, names = (
            ((np.arange(size) + 1) * classes - 1) // size,
            [(f"class{at + 1}",) for at in range(classes)],
        )
        outcome = classes_of("class", codes, names)
        return outcome, outcome.targets
    trait = rng.standard_normal(size)
    if kind == "continuous":
        return Continuous.of("severity", (50 + 10 * trait).round(1)), trait[None] / 2
    event, end = rng.exponential(np.exp(-1.5 * trait)), rng.exponential(1 / _CENSORING, size)
    return Survival.of("time", (36 * np.minimum(event, end)).round(1), event <= end), trait[
        None
    ] / 2
