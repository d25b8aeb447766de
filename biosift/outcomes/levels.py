"""Which levels of the class column are compared, and which is the control."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from biosift.core.errors import InputError, listing, quote
from biosift.core.naming import named
from biosift.core.settings import Contrast, Labelling
from biosift.core.text import as_numbers, tidy
from biosift.outcomes.base import UNLABELLED
from biosift.outcomes.classes import Categorical, classes_of

MOST_NUMERIC_LEVELS = 6
MOST_LEVELS = 50
Cells = Sequence[str | None]  # None takes no part.
_CONTROL = re.compile(r"(controls?|ctrl|healthy|normal|wt|placebo)", re.IGNORECASE)


def loosely(level: str) -> str:
    """Letter case aside, and 1 for 1.0, as a column with a missing label is often saved."""
    return re.sub(r"^(-?[0-9]+)[.,]0+$", r"\1", level.casefold())


def read_classes(column: str, cells: Cells, aside: Counter[str], contrast: Contrast) -> Categorical:
    levels = _choose_classes(column, Counter(filter(None, cells)), aside, contrast)
    code_of = {level: code for code, group in enumerate(levels) for level in group}
    return classes_of(
        column, np.array([code_of.get(cell or "", UNLABELLED) for cell in cells]), levels
    )


def read_known_classes(known: Categorical, cells: Cells, given: Labelling) -> Categorical:
    """A model's classes in a new cohort, which may spell them as `given`. Others are UNLABELLED."""
    if len(known.levels) > 2 and (given.case or given.control):
        raise InputError(
            f"This model has the classes {listing(known.names)}, and no case or control.",
            f"Leave {named('case')} and {named('control')} empty, and spell the classes alike.",
        )
    control, case = given.control or known.levels[0], given.case or known.levels[1]
    if both := set(map(tidy, case)) & set(map(tidy, control)):
        raise InputError(
            f"The class {listing(sorted(both))} would be both the case and the control.",
            f"Name each side, with {named('case')} and {named('control')}.",
        )
    present = set(filter(None, cells))
    for side, names in (("case", given.case), ("control", given.control)):
        if unknown := [n for n in names if loosely(tidy(n)) not in set(map(loosely, present))]:
            raise InputError(
                f"No sample has the class {listing(unknown)}, which {named(side)} names.",
                f"sampleMetadata has {listing(sorted(present))}.",
            )
    codes = np.full(len(cells), UNLABELLED)
    for spelling in (loosely, str):  # An exact spelling comes last, and so wins.
        for code, names in enumerate((control, case, *known.levels[2:])):
            spelt = {spelling(tidy(name)) for name in names}
            codes[[cell is not None and spelling(cell) in spelt for cell in cells]] = code
    return replace(known, codes=codes)


def _choose_classes(
    response: str, counts: Counter[str], aside: Counter[str], contrast: Contrast
) -> list[tuple[str, ...]]:
    levels = sorted(counts, key=lambda level: (level.casefold(), level))
    if (numbers := as_numbers(levels)) is not None:
        levels = [levels[at] for at in np.argsort(numbers, kind="stable")]
    summary = _tally(levels, counts) + (f"; left out, {_tally([*aside], aside)}" if aside else "")
    subject = f"The column {quote(response)} of sampleMetadata"
    if len(levels) < 2:
        raise InputError(
            f"{subject} has {'only one class (' + summary + ')' if levels else 'no class'} apart "
            "from pools and blanks.",
            "Choose a column with two classes.",
        )

    def resolve(wanted: Sequence[str], option: str) -> tuple[str, ...]:
        found = set()
        for name in map(tidy, wanted):
            fits = [name] if name in counts else [v for v in levels if loosely(v) == loosely(name)]
            if len(fits) != 1:
                raise InputError(
                    f"{subject} has no class {quote(name)}, which {named(option)} names.",
                    f"It has {summary}.",
                )
            found.update(fits)
        return tuple(level for level in levels if level in found)

    case, control = resolve(contrast.case, "case"), resolve(contrast.control, "control")
    if case or control:
        rest = tuple(level for level in levels if level not in case + control)
        if set(case) & set(control) or not ((case and control) or rest):
            raise InputError(
                f"{named('case')} and {named('control')} each need classes of their own.",
                f"{subject} has {summary}.",
            )
        spelt = set(map(loosely, case + control))
        if not (case and control) and (strays := [v for v in rest if loosely(v) in spelt]):
            raise InputError(
                f"{subject} also has {listing(strays)}, which differs only in letter case or "
                "decimals.",
                f"Correct it, or name both sides with {named('case')} and {named('control')}.",
            )
        return [control or rest, case or rest]
    if len(levels) == 2:
        return [(level,) for level in sorted(levels, key=_unlike_a_control)]

    twins = [
        v for v in levels if sum(v.casefold() == other.casefold() for other in levels[:200]) > 1
    ]
    if not twins and len(levels) <= MOST_LEVELS and min(counts.values()) > 1:
        in_order = levels if numbers is not None else sorted(levels, key=_counting_order)
        return [(level,) for level in in_order]
    lone = " A class of one sample is too small." * (min(counts.values()) == 1)
    typo = f" {listing(twins)} differ only in letter case; correct them if they are one class."
    raise InputError(
        f"{subject} has {len(levels)} classes ({summary}).{lone}",
        f"Choose those to compare with {named('case')} and "
        f"{named('control')}.{typo if twins else ''}",
    )


def _tally(levels: Sequence[str], counts: Counter[str]) -> str:
    more = f" and {len(levels) - 20} more" if len(levels) > 20 else ""
    return ", ".join(f"{quote(level)[1:-1]}: {counts[level]}" for level in levels[:20]) + more


def _counting_order(level: str) -> str:
    """Puts 'day 2' before 'day 10'."""
    return re.sub(r"[0-9]+", lambda digits: digits.group().zfill(12), level.casefold())


def _unlike_a_control(level: str) -> int:
    """0 for 'control', 1 for 'control group' or 'Ctrl1', 2 for 'non-healthy' and the rest."""
    if all(map(_CONTROL.fullmatch, re.split(r"[ _-]", level))):
        return 0
    words = re.findall(r"[^\W\d_]+", level.casefold())
    return 1 if any(map(_CONTROL.fullmatch, words)) and not {"non", "not"} & set(words) else 2
