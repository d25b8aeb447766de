"""From a study and a contrast to the cohort that is analysed."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from biosift.core.arrays import Floats, Ints
from biosift.core.errors import InputError, counted, listing, quote
from biosift.core.naming import named
from biosift.core.settings import Contrast, Preprocessing
from biosift.core.text import MISSING
from biosift.outcomes.base import UNLABELLED, Outcome
from biosift.outcomes.kinds import read_outcome
from biosift.study.annotations import LISTED, ions, list_places
from biosift.study.cohort import Cohort
from biosift.study.columns import codes, event_column, read_covariate
from biosift.study.files.misplaced import swapped
from biosift.study.quality import SampleQuality, judge_features, judge_samples
from biosift.study.restated import restated_rows
from biosift.study.samples import BLANK, POOL, sample_kinds, sample_levels
from biosift.study.subjects import Subjects, find_subjects
from biosift.study.tables import BELOW_LIMIT, Study

FAILED = "failed"
_PER_CENT = 2  # No one filters at a CV of 200% or more.


@dataclass(frozen=True)
class Sorting:
    """left_out: (all samples,) why each takes no part, or ''. measures: the features' quality.

    restated, unsteady: the rows that were set aside as no measurement, and for their pool CV.
    """

    left_out: Sequence[str]
    samples: SampleQuality
    measures: Mapping[str, Floats]
    restated: Mapping[int, str]
    unsteady: Ints


@dataclass(frozen=True)
class Design:
    """members: each analysed sample's position in the study."""

    study: Study
    members: Ints
    cohort: Cohort
    subjects: Subjects
    covariates: Sequence[str]
    sorting: Sorting
    covariate_notes: Sequence[str]

    @property
    def sample_ids(self) -> list[str]:
        return [self.study.sample_ids[member] for member in self.members]

    @property
    def notes(self) -> list[str]:
        notes, study, left_out = [], self.study, self.sorting.left_out
        for why in sorted(set(filter(None, left_out))):
            names = study.samples_where(np.equal(left_out, why))
            notes.append(f"Left out {counted(len(names), 'sample')} ({why}): {listing(names)}.")
        if unsteady := [study.feature_labels[row] for row in self.sorting.unsteady]:
            count = counted(len(unsteady), "feature")
            notes.append(f"Excluded {count} for their CV in the pools: {listing(unsteady)}.")
        return [*notes, *self.covariate_notes]

    def column(self, position: int) -> list[str]:
        return self.study.sample_column(position, self.members)

    @property
    def outcome(self) -> Outcome:
        return self.cohort.outcome


def make_design(
    study: Study,
    contrast: Contrast,
    preprocessing: Preprocessing = Preprocessing(),  # noqa: B008  It is frozen.
    *,
    least_subjects: int = 5,
    admit: Callable[[Outcome], None] = lambda outcome: None,
    annotations: Sequence[str] = (),
    lists: Sequence[Sequence[str]] = (),
) -> Design:
    """`admit` may refuse the outcome's kind or size, before anything else about it is refused."""
    position = _response_position(study, contrast.response)
    response = study.samples.columns[position - 1]
    levels, left_out = sample_levels(study, position, contrast)
    aside = Counter(cell for cell in study.sample_column(position) if cell not in MISSING)
    aside = Counter({cell: aside[cell] for cell in sorted(aside.keys() - set(levels))})
    outcome = read_outcome(
        response, levels, aside, contrast, partial(event_column, study, position)
    )
    members = np.flatnonzero(outcome.codes != UNLABELLED)
    admit(outcome := outcome.take(members))
    unused = "not in the contrast" if outcome.is_categorical else "no outcome"
    for other in np.setdiff1d(np.flatnonzero(np.equal(left_out, "")), members):
        levels[other], left_out[other] = None, unused
    tissues = levels if outcome.is_categorical else [own and response for own in levels]
    quality = judge_samples(study.values, tissues, preprocessing)
    for sample in np.flatnonzero(quality.failed):
        left_out[sample] = FAILED
    outcome, members = outcome.take(~quality.failed[members]), members[~quality.failed[members]]
    covariates, notes = _covariates(study, contrast, members, outcome)
    subjects = find_subjects(study, contrast.subject, members, outcome.strata, outcome.sources)
    controls = (_controls(study, position, left_out, kind) for kind in (POOL, BLANK))
    measures = judge_features(study, quality.scale, members, *controls)
    restated = restated_rows(study, members) if quality.scale.is_continuous else {}
    unsteady = _unsteady(measures, preprocessing.max_pool_cv)
    values = study.values
    if len(members) < len(levels) or restated or len(unsteady):
        values = values.take(members, axis=1)
        values[[*restated, *unsteady]] = np.nan
    annotated = {name: study.features.require(name, "group_column") for name in annotations}
    if BELOW_LIMIT in study.features.columns:
        annotated[BELOW_LIMIT] = study.features.require(BELOW_LIMIT, "variable_metadata")
    cohort = Cohort(
        values,
        outcome,
        subjects.codes,
        np.vstack([np.empty((0, len(members))), *covariates.values()]),
        ions(study)
        | {LISTED + ",".join(own): list_places(study, own) for own in lists if own}
        | {name: codes(study.feature_column(at)) for name, at in annotated.items()},
        groups=subjects.groups if subjects.groups.max() < subjects.codes.max() else None,
    )
    failed = study.samples_where(quality.failed)
    hints = [own.text for own in subjects.assumptions if own.code != "related_samples"]
    hints += [f"{listing(failed)} failed; see {named('failed_samples')}."] if failed else []
    outcome.refuse_small(cohort.subjects, least_subjects, " ".join(hints))
    sorting = Sorting(left_out, quality, measures, restated, unsteady)
    return Design(study, members, cohort, subjects, list(covariates), sorting, notes)


def _covariates(
    study: Study, contrast: Contrast, members: Ints, outcome: Outcome
) -> tuple[dict[str, Floats], list[str]]:
    covariates, notes = {}, []
    for at in (study.samples.require(name, "covariates") for name in contrast.covariates):
        name = study.samples.columns[at - 1]
        if name in outcome.sources:
            remedy = f"Remove it from {named('covariates')}."
            raise InputError(f"{quote(name)} is the response.", remedy)
        columns, reading = read_covariate(study, at, members)
        notes.append(f"The covariate {quote(name)} {reading}.")
        if len(columns):
            covariates[name] = columns
    return covariates, notes


def _controls(study: Study, response: int, left_out: Sequence[str], kind: str) -> Ints:
    """The subset's own pools or blanks, as in one batch; all of them if it has none."""
    kinds = left_out if kind in left_out else sample_kinds(study, response)
    return np.flatnonzero(np.equal(kinds, kind))


def _unsteady(measures: Mapping[str, Floats], most: float) -> Ints:
    if not most:
        return np.empty(0, dtype=np.int64)
    if "pool_cv" not in measures:
        raise InputError(
            f"{named('max_pool_cv')} needs three pools or more.",
            "Mark them as 'pool' in a column 'sampleType' of sampleMetadata, or set it to 0.",
        )
    return np.flatnonzero(measures["pool_cv"] > (most / 100 if most >= _PER_CENT else most))


def _response_position(study: Study, response: str) -> int:
    if not study.samples.columns:
        raise InputError(
            "sampleMetadata is absent or has only ids.", "Give a table with a column of classes."
        )
    if not response:
        raise InputError(
            f"Name the class column with {named('response')}: "
            f"{listing(study.samples.columns, most=30)}."
        )
    if study.samples.locate(response) is None and study.features.locate(response):
        raise swapped(f"the column {quote(response)} is in variableMetadata, not sampleMetadata")
    return study.samples.require(response, "response")
