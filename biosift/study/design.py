"""From a study and a contrast to the cohort that is analysed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from biosift.core.arrays import Ints
from biosift.core.errors import InputError, listing, quote
from biosift.core.naming import named
from biosift.core.settings import Contrast
from biosift.core.text import MISSING
from biosift.outcomes.base import TWO_CLASSES, Kinds, Outcome
from biosift.outcomes.levels import read_outcome
from biosift.study.cohort import Cohort
from biosift.study.columns import codes, read_covariate
from biosift.study.files.misplaced import swapped
from biosift.study.samples import sample_levels
from biosift.study.subjects import Subjects, declared_subjects, recognised_subjects
from biosift.study.tables import Study


@dataclass(frozen=True)
class Design:
    """members: each analysed sample's position in the study."""

    study: Study
    members: Ints
    cohort: Cohort
    subjects: Subjects
    covariates: Sequence[str]
    notes: Sequence[str]

    @property
    def sample_ids(self) -> list[str]:
        return [self.study.sample_ids[member] for member in self.members]

    def column(self, position: int) -> list[str]:
        return self.study.sample_column(position, self.members)

    @property
    def outcome(self) -> Outcome:
        return self.cohort.outcome


def make_design(
    study: Study,
    contrast: Contrast,
    *,
    least_subjects: int = 5,
    kinds: Kinds = frozenset({TWO_CLASSES}),
    annotations: Sequence[str] = (),
) -> Design:
    position = _response_position(study, contrast.response)
    response = study.samples.columns[position - 1]
    levels, notes = sample_levels(study, position, contrast)
    aside = Counter(cell for cell in study.sample_column(position) if cell not in MISSING)
    aside = Counter({cell: aside[cell] for cell in sorted(aside.keys() - set(levels))})
    outcome, members = read_outcome(response, levels, aside, contrast, kinds)
    if others := sorted(set(filter(None, levels)).difference(levels[at] for at in members)):
        notes.append(f"Left out the samples of {listing(others)}, which are not in the contrast.")
    covariates = {}
    for at in (study.samples.require(name, "covariates") for name in contrast.covariates):
        name = study.samples.columns[at - 1]
        if at == position:
            raise InputError(
                f"{quote(response)} is the response.", f"Remove it from {named('covariates')}."
            )
        columns, reading = read_covariate(study, at, members)
        notes.append(f"The covariate {quote(name)} {reading}.")
        if len(columns):
            covariates[name] = columns
    if contrast.subject:
        subjects = declared_subjects(study, contrast.subject, members, position)
    else:
        subjects = recognised_subjects(study, members, outcome.strata, response, list(covariates))
    annotated = {name: study.features.require(name, "group_column") for name in annotations}
    cohort = Cohort(
        study.values if len(members) == len(levels) else study.values.take(members, axis=1),
        outcome,
        np.arange(len(members)) if subjects.is_doubtful else subjects.codes,
        np.vstack([np.empty((0, len(members))), *covariates.values()]),
        {name: codes(study.feature_column(at)) for name, at in annotated.items()},
    )
    outcome.refuse_small(cohort.subjects, least_subjects, subjects.assumption)
    return Design(study, members, cohort, subjects, list(covariates), notes)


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
