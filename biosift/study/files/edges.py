"""Whether the numbers at the edge of a table are measures like those beside them.

A doubt is never settled here: the user is asked.
"""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import mean

import numpy as np
import pandas as pd

from biosift.core.errors import InputError, listing
from biosift.core.naming import named
from biosift.core.text import as_numbers
from biosift.study.files.cells import holds_text, is_gap
from biosift.study.files.words import CLINICAL

Strip = tuple[str, Sequence[str]]  # A column's or a row's name, and its cells.

_LEAST_CELLS = 20  # For a correlation.
_NO_SPECIMEN = re.compile("blank|blk|pool|qc|solvent|standard", re.IGNORECASE)


def is_class(strips: Sequence[Strip]) -> bool:
    """Whether the first holds codes: a few whole numbers that repeat, where the others vary."""
    first, *others = (cells for _, cells in strips)
    counts = Counter(cell for cell in first if not is_gap(cell))
    has_codes = len(counts) > 1 and min(counts.values()) > 1 and is_whole(first)
    return has_codes and mean(2 * len(set(cells)) > len(cells) for cells in others) > 0.5


def is_odd(strips: Sequence[Strip]) -> bool:
    """Whether the first is unlike the others in its numbers or in its name."""
    (name, cells), *others = strips
    if _NO_SPECIMEN.search(name):
        return False
    is_alone_whole = is_whole(cells) and mean(is_whole(own) for _, own in others) < 0.2
    is_alone_in_words = not has_digit(name) and _are_numbered(others[len(others) // 2 :])
    return (is_alone_whole and len(set(cells)) > 2) or is_alone_in_words or _is_astray(strips)


def may_run_on(last_fact: Strip, strips: Sequence[Strip]) -> bool:
    """After a numeric fact may come another: a yes or no, or a waist after an age."""
    (name, cells), first = last_fact, strips[0][1]
    is_yes_or_no = {cell for cell in first if not is_gap(cell)} in ({"0"}, {"1"}, {"0", "1"})
    is_clinical = name in CLINICAL and not _are_numbered(strips)
    return is_class(strips) or (not holds_text(cells) and (is_yes_or_no or is_clinical))


def unclear(option: str, names: Sequence[str]) -> InputError:
    edge = "begin" if option == "first_measure" else "end"
    return InputError(
        f"The file does not show where its measures {edge}.",
        f"Set {named(option)} to one of: {listing(names, most=40)}.",
    )


def _is_astray(strips: Sequence[Strip]) -> bool:
    """Samples agree on which features are high. An annotation does not."""
    numbers = [as_numbers(cells) for _, cells in strips]
    if len(strips[0][1]) < _LEAST_CELLS or any(own is None for own in numbers):
        return False
    agreement = pd.DataFrame(np.array(numbers).T).corr("spearman", _LEAST_CELLS).median()
    return bool(agreement[0] < 0.3 and agreement.median() > 0.7)


def is_whole(cells: Sequence[str]) -> bool:
    return all(re.fullmatch(r"-?\d+([.,]0+)?", cell) or is_gap(cell) for cell in cells)


def has_digit(name: str) -> bool:
    return any(map(str.isdecimal, name))


def _are_numbered(strips: Sequence[Strip]) -> bool:
    names = [name for name, _ in strips if not _NO_SPECIMEN.search(name)]
    return len(names) > 1 and mean(map(has_digit, names)) >= 0.9
