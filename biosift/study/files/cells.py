"""What a cell among the measures can hold: a number, a gap, or text."""

import re
from collections import Counter
from collections.abc import Iterable

_LOW = r"< ?(L?LO[DQ]|[\d.,]*\d(e-?\d+)?)|BLO?[DQ]|BDL|below L?LO[DQ]|n\.?d\.?|N/?F"
_UNKNOWN = r"n[./]?a\.?|nan|null|none|filtered|\\N|[-.\u2013\u2014]|#(N/A|DIV/0!|NUM!|VALUE!)"
_GAP = re.compile(f"|{_LOW}|{_UNKNOWN}", re.IGNORECASE)
_NUMBER = re.compile(r"\s*[+\-\u2212]?[.,]?\d[\d.,'\u2019\s]*([eE][+-]?\d+)?\s*")


def is_number(cell: str) -> bool:
    """By its look. What its commas and points mean is for the whole file to show."""
    return bool(_NUMBER.fullmatch(cell))


def is_gap(cell: str) -> bool:
    return bool(_GAP.fullmatch(cell))


def is_low(cell: str) -> bool:
    """Whether the gap is a value below a limit of detection."""
    return bool(re.fullmatch(_LOW, cell, re.IGNORECASE))


def holds_text(cells: Iterable[str]) -> bool:
    """More text than numbers. A little text among numbers is a fault, and is refused."""
    counts = Counter(cells).items()
    return sum(-n if is_number(cell) else n * (not is_gap(cell)) for cell, n in counts) > 0
