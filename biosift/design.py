"""From a study and a contrast to the cohort that is analysed."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from biosift.arrays import Floats, Ints
from biosift.cohort import Cohort
from biosift.errors import InputError, counted, listing, quote
from biosift.settings import Contrast, Labelling
from biosift.study import MISSING, Study, as_numbers, tidy

_CONTROL = re.compile(r"(controls?|ctrl|healthy|normal|wt|placebo)", re.IGNORECASE)
_NOT_A_SPECIMEN = re.compile(r"(pool(ed)?|blank|qc)s?[ _-]?\d*", re.IGNORECASE)
_MOST_NUMERIC_LEVELS = 6
_MOST_LEVELS = 50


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
    subject: str
    covariates: Sequence[str]
    notes: Sequence[str]

    @property
    def class_names(self) -> list[str]:
        return [class_name(levels) for levels in self.classes]

    @property
    def sample_ids(self) -> list[str]:
        return [self.study.sample_ids[member] for member in self.members]

    @property
    def is_screen(self) -> bool:
        return len(self.classes) > 2

    def column(self, position: int) -> list[str]:
        return _cells(self.study, position, self.members)

    def describe_classes(self) -> str:
        """Such as: M (case, 100 samples) against F (control, 83 samples)."""
        sizes = np.bincount(self.cohort.labels)
        roles = [""] * len(sizes) if self.is_screen else ["control, ", "case, "]
        parts = [
            f"{name} ({role}{counted(size, 'sample')})"
            for name, role, size in zip(self.class_names, roles, sizes, strict=True)
        ]
        return ", ".join(parts) if self.is_screen else " against ".join(reversed(parts))


def class_name(levels: Sequence[str]) -> str:
    return "+".join(levels)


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
    classes = _classes(response, counts, aside, contrast, many_classes)
    label_of = {level: label for label, group in enumerate(classes) for level in group}
    members = np.flatnonzero([level in label_of for level in levels])
    labels = np.array([label_of[level] for level in levels if level in label_of])
    if others := sorted(set(counts).difference(label_of)):
        notes.append(f"Left out the samples of {listing(others)}, which are not in the contrast.")
    subject, subjects = subject_codes(study, contrast.subject, members, position)
    covariates = {}
    for at in (study.samples.require(name, "--covariates") for name in contrast.covariates):
        name = study.samples.columns[at - 1]
        if at == position:
            raise InputError(f"{quote(response)} is the response. Remove it from --covariates.")
        columns, reading = _covariate(study, at, members)
        notes.append(f"The covariate {quote(name)} {reading}.")
        if len(columns):
            covariates[name] = columns
    cohort = Cohort(
        study.values if len(members) == len(levels) else study.values.take(members, axis=1),
        labels,
        subjects,
        np.vstack([np.empty((0, len(members))), *covariates.values()]),
        {name: _annotation(study, name) for name in annotations},
    )
    for group, size in zip(classes, cohort.subjects_per_class, strict=True):
        if size < least_subjects:
            hint = ", or use the anova method, which needs 2" if size >= 2 else ""
            raise InputError(
                f"In sampleMetadata, class {quote(class_name(group))} of {quote(response)} has "
                f"{counted(size, 'subject' if subject else 'sample')}, and at least "
                f"{least_subjects} are needed. Add samples or merge classes{hint}."
            )
    return Design(study, response, classes, members, cohort, subject, list(covariates), notes)


def in_subset(study: Study, subset: str) -> list[bool]:
    if not subset:
        return [True] * len(study.sample_ids)
    column, equals, value = subset.partition("=")
    if not equals:
        raise InputError(f"--subset must read column=value; got {quote(subset)}.")
    cells = study.sample_column(study.samples.require(column, "--subset"))
    if tidy(value) not in cells:
        raise InputError(
            f"The column {quote(column)} of sampleMetadata never holds {quote(value)}, which "
            f"--subset names. It holds {listing(sorted(set(cells)))}."
        )
    return [cell == tidy(value) for cell in cells]


def sample_levels(
    study: Study, response: int, labelling: Labelling
) -> tuple[list[str | None], list[str]]:
    """Each sample's class, or None if it takes no part, and notes on those."""
    named = {tidy(level).casefold() for level in (*labelling.case, *labelling.control)}
    wanted, technical = in_subset(study, labelling.subset), _technical(study, response)
    levels: list[str | None] = []
    unclassed, notes = [], []
    is_blank = np.isnan(np.fmax.reduce(study.values, axis=0))
    for at, cell in enumerate(study.sample_column(response)):
        has_class = cell not in MISSING and (cell.casefold() in named or not technical[at])
        levels.append(cell if has_class and wanted[at] and not is_blank[at] else None)
        if wanted[at] and not has_class:
            unclassed.append(study.sample_ids[at])
    if blank := [study.sample_ids[at] for at in np.flatnonzero(is_blank & wanted).tolist()]:
        notes.append(
            f"Left out {counted(len(blank), 'sample')} without any value: {listing(blank)}."
        )
    if not all(wanted):
        outside = counted(wanted.count(False), "sample")
        notes.append(f"Left out {outside} outside the subset {quote(labelling.subset)}.")
    if unclassed:
        notes.append(
            f"Left out {counted(len(unclassed), 'sample')} (pools, blanks or no class): "
            f"{listing(unclassed)}."
        )
    return levels, notes


def codes(cells: Sequence[str]) -> Ints:
    """Number the distinct texts in sorted order, with -1 for missing."""
    code = {cell: at for at, cell in enumerate(sorted(set(cells).difference(MISSING)))}
    return np.array([code.get(cell, -1) for cell in cells], dtype=np.int64)


def _cells(study: Study, position: int, members: Ints) -> list[str]:
    cells = study.sample_column(position)
    return [cells[member] for member in members]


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


def _technical(study: Study, response: int) -> list[bool]:
    """Pools and blanks, by their class or by W4M's sampleType column."""
    columns = [
        study.sample_column(at) for at in (response, study.samples.locate("sampleType")) if at
    ]
    return [any(map(_NOT_A_SPECIMEN.fullmatch, cells)) for cells in zip(*columns, strict=True)]


def _classes(
    response: str, counts: Counter[str], aside: Counter[str], contrast: Contrast, many_classes: bool
) -> list[tuple[str, ...]]:
    levels = sorted(counts, key=lambda level: (level.casefold(), level))
    if (numbers := as_numbers(levels)) is not None:
        levels = [levels[at] for at in np.argsort(numbers, kind="stable")]
    summary = _tally(levels, counts) + (f"; left out, {_tally([*aside], aside)}" if aside else "")
    subject = f"The column {quote(response)} of sampleMetadata"
    if len(levels) < 2:
        raise InputError(
            f"{subject} has {'only one class (' + summary + ')' if levels else 'no class'} apart "
            "from pools and blanks. Choose a column with two classes."
        )

    def resolve(wanted: Sequence[str], flag: str) -> tuple[str, ...]:
        found = set()
        for name in map(tidy, wanted):
            fits = (
                [name] if name in counts else [v for v in levels if v.casefold() == name.casefold()]
            )
            if len(fits) != 1:
                raise InputError(
                    f"{subject} has no class {quote(name)}, which {flag} names. It has {summary}."
                )
            found.update(fits)
        return tuple(level for level in levels if level in found)

    case, control = resolve(contrast.case, "--case"), resolve(contrast.control, "--control")
    if case or control:
        rest = tuple(level for level in levels if level not in case + control)
        if set(case) & set(control) or not ((case and control) or rest):
            raise InputError(
                f"--case and --control each need classes of their own. {subject} has {summary}."
            )
        spelt = {level.casefold() for level in case + control}
        if not (case and control) and (strays := [v for v in rest if v.casefold() in spelt]):
            raise InputError(
                f"{subject} also has {listing(strays)}, which differs only in letter case. Correct "
                "it, or name both sides with --case and --control."
            )
        return [control or rest, case or rest]
    if len(levels) == 2:
        return [(level,) for level in sorted(levels, key=_unlike_a_control)]
    if numbers is not None and len(levels) > _MOST_NUMERIC_LEVELS:
        raise InputError(
            f"{subject} is numeric, with {len(levels)} values from {levels[0]} to {levels[-1]}. "
            "Add a column that sorts the samples into two classes, and choose that one."
        )
    twins = [
        v for v in levels if sum(v.casefold() == other.casefold() for other in levels[:200]) > 1
    ]
    if many_classes and not twins and len(levels) <= _MOST_LEVELS:
        return [(level,) for level in levels]
    typo = f" {listing(twins)} differ only in letter case; correct them if they are one class."
    raise InputError(
        f"{subject} has {len(levels)} classes ({summary}). Choose those to compare with --case "
        f"and --control.{typo if twins else ''}"
    )


def _tally(levels: Sequence[str], counts: Counter[str]) -> str:
    more = f" and {len(levels) - 20} more" if len(levels) > 20 else ""
    return ", ".join(f"{quote(level)[1:-1]}: {counts[level]}" for level in levels[:20]) + more


def _unlike_a_control(level: str) -> int:
    """0 for 'control', 1 for 'control group', 2 for any other name and for 'non-healthy'."""
    words = re.split(r"[ _-]", level.casefold())
    if all(map(_CONTROL.fullmatch, words)):
        return 0
    return 1 if any(map(_CONTROL.fullmatch, words)) and not {"non", "not"} & set(words) else 2


def _refuse_missing(study: Study, position: int, members: Ints, role: str) -> list[str]:
    cells = _cells(study, position, members)
    pairs = zip(members, cells, strict=True)
    if lacking := [study.sample_ids[member] for member, cell in pairs if cell in MISSING]:
        raise InputError(
            f"The {role} column {quote(study.samples.columns[position - 1])} of sampleMetadata has "
            f"no value for {listing(lacking)}. Fill it in, or remove those samples."
        )
    return cells


def subject_codes(study: Study, column: str, members: Ints, response: int) -> tuple[str, Ints]:
    if not column:
        return "", np.arange(len(members))
    position = study.samples.require(column, "--subject")
    if position == response:
        raise InputError(f"{quote(column)} is the response. Give --subject the subjects' column.")
    cells = _refuse_missing(study, position, members, "subject")
    return study.samples.columns[position - 1], codes(cells)


def looks_like_codes(name: str, numbers: Floats) -> bool:
    """Batches numbered 1, 2, 3 are no trend. As categories, a real trend is still covered."""
    levels = np.unique(numbers[~np.isnan(numbers)])
    few = len(levels) <= _MOST_NUMERIC_LEVELS or "batch" in name.casefold()
    return few and 2 * len(levels) <= len(numbers) and not (levels % 1).any()


def _covariate(study: Study, position: int, members: Ints) -> tuple[Floats, str]:
    """(columns, samples): the numbers, or a 0/1 column for each category but the first."""
    cells = _refuse_missing(study, position, members, "covariate")
    name, levels = study.samples.columns[position - 1], sorted(set(cells))
    numbers = as_numbers(cells)
    if len(levels) == 1:
        return np.empty((0, len(cells))), "has one value in these samples, and was left out"
    if numbers is not None and not looks_like_codes(name, numbers):
        return numbers[None], "was read as a number"
    texts = [level for level in levels if as_numbers([level]) is None]
    if len(levels) > _MOST_NUMERIC_LEVELS and 0 < 2 * len(texts) < len(levels):
        raise InputError(
            f"The covariate column {quote(name)} of sampleMetadata mixes numbers with "
            f"{listing(texts)}. Write numbers only."
        )
    if len(levels) > min(_MOST_LEVELS, len(cells) / 2):
        raise InputError(
            f"The covariate column {quote(name)} of sampleMetadata has {len(levels)} categories "
            f"for {len(cells)} samples. Merge some, or remove it from --covariates."
        )
    columns = codes(cells) == np.arange(1, len(levels))[:, None]
    return columns.astype(float), f"was read as {len(levels)} categories"


def _annotation(study: Study, name: str) -> Ints:
    return codes(study.feature_column(study.features.require(name, "--group-column")))
