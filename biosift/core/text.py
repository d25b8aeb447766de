"""How cells are compared, and read as numbers."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from biosift.core.arrays import Floats

MISSING = ("", "NA", "NaN", "nan", "N/A", "n/a", "#N/A", "NAN")
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?")


def tidy(text: str) -> str:
    """The form in which ids, labels and column names are compared."""
    return unicodedata.normalize("NFC", text.strip())


def r_name(text: str) -> str:
    """What R's make.names turns a name into."""
    dotted = re.sub(r"[^\w.]", ".", text)
    return dotted if re.match(r"[^\W\d_]|\.(?!\d)", text) else f"X{dotted}"


def as_numbers(cells: Sequence[str]) -> Floats | None:
    """Tidy cells as numbers with NaN for missing ones, or None if any is text."""
    known = set(cells).difference(MISSING)
    if not all(map(_NUMBER.fullmatch, known)):
        return None
    numbers = {cell: float(cell.replace(",", ".")) for cell in known} | dict.fromkeys(
        MISSING, np.nan
    )
    return np.fromiter(map(numbers.__getitem__, cells), float, len(cells))


def plain_name(text: str) -> str:
    """Without case and punctuation. A sign in brackets tells enantiomers apart, and stays."""
    return re.sub(r"[\W_]", "", text.casefold().replace("(+)", "plus").replace("(-)", "minus"))
