"""Which samples of a new cohort are scored, counted and judged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, compress

import numpy as np

from biosift.core.arrays import Bools, Ints
from biosift.core.errors import counted, listing, quote
from biosift.core.options import option
from biosift.core.settings import Labelling
from biosift.outcomes.base import UNLABELLED, Outcome
from biosift.outcomes.classes import Categorical
from biosift.outcomes.kinds import read_known_outcome
from biosift.pipeline.model import Model
from biosift.study.columns import event_column, subject_codes
from biosift.study.samples import SAMPLE, in_subset, kind_of, sample_kinds, sample_levels
from biosift.study.subjects import Subjects, declared_column, declares_none, find_subjects
from biosift.study.tables import Study


@dataclass(frozen=True, kw_only=True)
class Predicting(Labelling):
    """The classes default to the model's own; name them where the new cohort's differ."""

    response: str = option("", "Class column", "Only if its name differs from the training one.")
    event: str = option("", "Event column", "Only if its name differs from the training one.")
    case: tuple[str, ...] = option(
        (), "Case class", "Only if the new cohort spells it differently.", repeated=True
    )
    control: tuple[str, ...] = option(
        (), "Control class", "Only if the new cohort spells it differently.", repeated=True
    )
    subject: str = option(
        "", "Subject column", "Only if its name differs from the training one, or there was none."
    )
    align: str = option(
        "auto",
        "Align the intensities",
        "Automatic corrects a clear shift of the overall level. Aligning each feature assumes "
        "about the same share of cases as in training.",
        choices={
            "auto": "Automatic",
            "none": "Not at all",
            "level": "The overall level",
            "features": "Each feature",
        },
    )
    ppm: float = option(
        30.0,
        "Largest mass difference, in ppm",
        "For matching features by m/z and retention time.",
        bounds=(0.1, 10_000),
    )
    rt_tolerance: float = option(
        0.0,
        "Largest retention time difference",
        "After the gradients are aligned, in the new table's unit. At 0, it is learned.",
        bounds=(0, 100_000),
    )
    models: tuple[str, ...] = option(
        (), "Models to apply", "Comma-separated names. The default is those that were selected."
    )


@dataclass(frozen=True)
class NewSamples:
    """(samples,) each. wanted: in the subset. specimens: those, less pools and blanks.

    outcome: its codes may be UNLABELLED. other_classes: those that the model does not know.
    """

    wanted: Bools
    specimens: Bools
    outcome: Outcome
    subjects: Subjects
    notes: Sequence[str]
    other_classes: Sequence[str]
    lacking: str  # The outcome's column that sampleMetadata does not have.

    @property
    def labels(self) -> Ints:
        return self.outcome.codes


def sort_samples(study: Study, model: Model, settings: Predicting) -> NewSamples:
    response = study.samples.locate(model.outcome.column)
    if settings.response:
        response = study.samples.require(settings.response, "response")
    wanted = in_subset(study, settings.subset)
    notes, others = [], list[str]()
    lacking = [model.outcome.column] if response is None else []
    lacking += [
        n for n in model.target.sources[1:] if not (settings.event or study.samples.locate(n))
    ]
    if lacking or response is None:
        outcome, response = replace(model.target, codes=np.full(len(wanted), UNLABELLED)), None
        notes.append(f"No column {quote(lacking[0])}, so no performance figures.")
    else:
        outcome, others = _outcome(study, model, settings, response)
    labels = outcome.codes
    subjects = _subjects(study, model, settings, response, outcome)
    if subjects.column:
        notes.append(f"Samples that share a value of {quote(subjects.column)} are one subject.")
    elif (column := settings.subject or model.subject) and not declares_none(study, column):
        notes.append(f"No column {quote(column)}, so the subjects are not known by name.")
    specimens = wanted & ((labels != UNLABELLED) | np.equal(sample_kinds(study, response), SAMPLE))
    if not specimens.any():  # Pools may be all that the user wants scored.
        specimens = wanted
    for names, fate in (
        (study.samples_where(~wanted), "Outside the subset, and not scored"),
        (study.samples_where(wanted & ~specimens), "Pools and blanks, scored but not counted"),
        (study.samples_where(specimens & (labels == UNLABELLED) & bool(response)), "Not judged"),
    ):
        if names:
            notes.append(f"{fate}: {counted(len(names), 'sample')} ({listing(names)}).")
    return NewSamples(wanted, specimens, outcome, subjects, notes, others, next(iter(lacking), ""))


def _subjects(
    study: Study, model: Model, settings: Predicting, response: int | None, outcome: Outcome
) -> Subjects:
    """Of all the study's samples, also those that are not judged."""
    column, judged = settings.subject or model.subject, np.flatnonzero(outcome.codes != UNLABELLED)
    sources = (study.samples.columns[response - 1] if response else "", *outcome.sources[1:])
    codes = np.arange(len(outcome.codes))
    if declares_none(study, column):
        return Subjects(codes, codes)
    if response:  # For its refusals.
        declared_column(study, settings.subject, judged, sources)
    if column and (position := study.samples.locate(column)):
        names = study.sample_column(position)
        return Subjects(subject_codes(names), subject_codes(names), column, names)
    if response and settings.subset:  # The training samples' replicates may be on its other side.
        outcome = _outcome(study, model, replace(settings, subset=""), response)[0]
    strata = outcome.take(known := np.flatnonzero(outcome.codes != UNLABELLED)).strata
    if len(np.unique(strata)) < 2:
        return Subjects(codes, codes)
    found, groups = (
        find_subjects(study, "", known, np.unique(strata, return_inverse=True)[1], sources),
        codes.copy(),
    )
    codes[known], groups[known] = len(codes) + found.codes, len(codes) + found.groups
    return Subjects(codes, groups, assumptions=found.assumptions)


def _outcome(
    study: Study, model: Model, settings: Predicting, response: int
) -> tuple[Outcome, list[str]]:
    """Also the classes that the model does not know."""
    known, pools = model.target, tuple[str, ...]()
    if isinstance(known, Categorical):  # A model may be of pools.
        control, case, *more = known.levels
        names = chain(settings.case or case, settings.control or control, *more)
        pools = tuple(name for name in names if kind_of(name) != SAMPLE)
    levels = sample_levels(study, response, replace(settings, case=settings.case + pools))[0]
    outcome = read_known_outcome(known, levels, settings, partial(event_column, study, response))
    others = compress(levels, (outcome.codes == UNLABELLED) & known.is_categorical)
    return outcome, sorted(set(filter(None, others)))
