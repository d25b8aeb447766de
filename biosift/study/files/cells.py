"""What a cell among the measures can hold: a number, a gap, or text."""

import re
from collections.abc import Iterable

BELOW_LIMIT = r"< ?(?:L?LO[DQ]|[\d.,]+(?:e-?\d+)?)|BL?O?[DQ]L?|below (?:L?LO[DQ])|n\.?d\.?|N/?F"
NO_VALUE = r"n[./]?a\.?|nan|null|none|filtered|[-.\u2013\u2014]|#(?:N/A|DIV/0!|NUM!|VALUE!)"
_GAP = re.compile(f"|{BELOW_LIMIT}|{NO_VALUE}", re.IGNORECASE)
_NUMBER = re.compile(r"\s*[+\-\u2212]?[.,]?\d[\d.,'\u2019\s]*([eE][+-]?\d+)?\s*")


def is_number(cell: str) -> bool:
    """By its look. What its commas and points mean is for the whole file to show."""
    return bool(_NUMBER.fullmatch(cell))


def is_gap(cell: str) -> bool:
    return bool(_GAP.fullmatch(cell))


def holds_text(cells: Iterable[str]) -> bool:
    """More text than numbers. A little text among numbers is a fault, and is refused."""
    return sum(-1 if is_number(cell) else not is_gap(cell) for cell in cells) > 0
