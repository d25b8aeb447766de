"""From a study and a contrast to the cohort that is analysed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from biosift.core.arrays import Ints
from biosift.core.errors import InputError, counted, listing, quote
from biosift.core.settings import Contrast
from biosift.outcomes.levels import choose_classes, class_name
from biosift.study.cohort import Cohort
from biosift.study.columns import codes, read_covariate
from biosift.study.samples import sample_levels
from biosift.study.subjects import Subjects, declared_subjects, recognised_subjects
from biosift.study.tables import MISSING, Study


@dataclass(frozen=True)
class Design:
    """classes: the levels that make up each label of the cohort, control first.

    members: each analysed sample's position in the study.
    """

    study: Study
    response: str
    classes: Sequence[tuple[str, ...]]
    members: Ints
    cohort: Cohort
    subjects: Subjects
    covariates: Sequence[str]
    notes: Sequence[str]

    @property
    def class_names(self) -> list[str]:
        return [class_name(levels) for levels in self.classes]

    @property
    def sample_ids(self) -> list[str]:
        return [self.study.sample_ids[member] for member in self.members]

    @property
    def validated_cohort(self) -> Cohort:
        """With every subject that validation keeps together, also the doubtful ones."""
        return replace(self.cohort, subjects=self.subjects.codes)

    @property
    def is_screen(self) -> bool:
        return len(self.classes) > 2

    def column(self, position: int) -> list[str]:
        return self.study.sample_column(position, self.members)

    def describe_classes(self) -> str:
        """Such as: M (case, 100 samples) against F (control, 83 samples)."""
        sizes = np.bincount(self.cohort.labels)
        roles = [""] * len(sizes) if self.is_screen else ["control, ", "case, "]
        parts = [
            f"{name} ({role}{counted(size, 'sample')})"
            for name, role, size in zip(self.class_names, roles, sizes, strict=True)
        ]
        return ", ".join(parts) if self.is_screen else " against ".join(reversed(parts))


def make_design(
    study: Study,
    contrast: Contrast,
    *,
    least_subjects: int = 5,
    many_classes: bool = False,
    annotations: Sequence[str] = (),
) -> Design:
    position = _response_position(study, contrast.response)
    response = study.samples.columns[position - 1]
    levels, notes = sample_levels(study, position, contrast)
    counts = Counter(level for level in levels if level is not None)
    cells = study.sample_column(position)
    aside = Counter(cell for cell in cells if cell not in counts and cell not in MISSING)
    classes = choose_classes(response, counts, aside, contrast, many_classes)
    label_of = {level: label for label, group in enumerate(classes) for level in group}
    members = np.flatnonzero([level in label_of for level in levels])
    labels = np.array([label_of[level] for level in levels if level in label_of])
    if others := sorted(set(counts).difference(label_of)):
        notes.append(f"Left out the samples of {listing(others)}, which are not in the contrast.")
    covariates = {}
    for at in (study.samples.require(name, "--covariates") for name in contrast.covariates):
        name = study.samples.columns[at - 1]
        if at == position:
            raise InputError(f"{quote(response)} is the response. Remove it from --covariates.")
        columns, reading = read_covariate(study, at, members)
        notes.append(f"The covariate {quote(name)} {reading}.")
        if len(columns):
            covariates[name] = columns
    if contrast.subject:
        subjects = declared_subjects(study, contrast.subject, members, position)
    else:
        subjects = recognised_subjects(study, members, labels, response, list(covariates))
    annotated = {name: study.features.require(name, "--group-column") for name in annotations}
    cohort = Cohort(
        study.values if len(members) == len(levels) else study.values.take(members, axis=1),
        labels,
        np.arange(len(members)) if subjects.is_doubtful else subjects.codes,
        np.vstack([np.empty((0, len(members))), *covariates.values()]),
        {name: codes(study.feature_column(at)) for name, at in annotated.items()},
    )
    for group, size in zip(classes, cohort.subjects_per_class, strict=True):
        if size < least_subjects:
            hint = ", or use the anova method, which needs 2" if size >= 2 else ""
            raise InputError(
                f"In sampleMetadata, class {quote(class_name(group))} of {quote(response)} has "
                f"{counted(size, 'subject' if subjects.repeat else 'sample')}, and at least "
                f"{least_subjects} are needed. Add samples or merge classes{hint}. "
                f"{subjects.assumption}".strip()
            )
    return Design(study, response, classes, members, cohort, subjects, list(covariates), notes)


def _response_position(study: Study, response: str) -> int:
    if not study.samples.columns:
        raise InputError(
            "sampleMetadata is absent or has only ids. Give a table with a column of classes."
        )
    if not response:
        raise InputError(
            f"Name the class column with --response: {listing(study.samples.columns, most=30)}."
        )
    if study.samples.locate(response) is None and study.features.locate(response):
        raise InputError(
            f"The column {quote(response)} is in the table given as variableMetadata, not in "
            "sampleMetadata. The two seem to be swapped; give each one its own place."
        )
    return study.samples.require(response, "--response")
