"""Which levels of the class column are compared, and which is the control."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from biosift.core.errors import InputError, listing, quote
from biosift.core.settings import Contrast
from biosift.study.tables import as_numbers, tidy

MOST_NUMERIC_LEVELS = 6
MOST_LEVELS = 50
_CONTROL = re.compile(r"(controls?|ctrl|healthy|normal|wt|placebo)", re.IGNORECASE)


def class_name(levels: Sequence[str]) -> str:
    return "+".join(levels)


def loosely(level: str) -> str:
    """Letter case aside, and 1 for 1.0, as a column with a missing label is often saved."""
    return re.sub(r"^(-?[0-9]+)[.,]0+$", r"\1", level.casefold())


def choose_classes(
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
            fits = [name] if name in counts else [v for v in levels if loosely(v) == loosely(name)]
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
        spelt = set(map(loosely, case + control))
        if not (case and control) and (strays := [v for v in rest if loosely(v) in spelt]):
            raise InputError(
                f"{subject} also has {listing(strays)}, which differs only in letter case or "
                "decimals. Correct it, or name both sides with --case and --control."
            )
        return [control or rest, case or rest]
    if len(levels) == 2:
        return [(level,) for level in sorted(levels, key=_unlike_a_control)]
    if numbers is not None and len(levels) > MOST_NUMERIC_LEVELS:
        raise InputError(
            f"{subject} is numeric, with {len(levels)} values from {levels[0]} to {levels[-1]}. "
            "Add a column that sorts the samples into two classes, and choose that one."
        )
    twins = [
        v for v in levels if sum(v.casefold() == other.casefold() for other in levels[:200]) > 1
    ]
    if many_classes and not twins and len(levels) <= MOST_LEVELS:
        in_order = levels if numbers is not None else sorted(levels, key=_counting_order)
        return [(level,) for level in in_order]
    typo = f" {listing(twins)} differ only in letter case; correct them if they are one class."
    raise InputError(
        f"{subject} has {len(levels)} classes ({summary}). Choose those to compare with --case "
        f"and --control.{typo if twins else ''}"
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
