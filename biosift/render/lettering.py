"""The font, and text that fits. Sizes are in points."""

import re
import threading
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

from matplotlib import get_data_path
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

REGULAR, BOLD = "DejaVuSans", "DejaVuSans-Bold"
LEADING = 1.2
# A word with its space; of a long one, each part up to a punctuation mark.
_PIECE = re.compile(r"(?<![^ ])[^ ]{1,14}(?: +|$)|.+?(?:[-_/,;|:)\]]+(?=[^\s\d)\],;]|\d[^.])| +|$)")
embedding = threading.Lock()  # reportlab reads a font's file through one shared position.
_spellings: dict[str, list[str]] = {}


@cache
def font(name: str) -> TTFont:
    file = Path(get_data_path(), "fonts", "ttf", f"{name}.ttf")
    loaded = TTFont(name, file, asciiReadable=False)  # A file embeds only the letters that it uses.
    registerFont(loaded)
    return loaded


def legible(text: str) -> str:
    """Scripts that the font lacks, such as Chinese, are spelled in Latin letters."""
    if text.isascii():
        return text
    known = font(REGULAR).face.charToGlyph
    runs = groupby(text, lambda letter: ord(letter) in known or letter.isspace())
    return "".join("".join(run) if is_known else _spelled("".join(run)) for is_known, run in runs)


def _spelled(run: str) -> str:
    """Words that sound alike are told apart by primes."""
    from anyascii import anyascii

    alike = _spellings.setdefault(spelling := anyascii(run) or "?", [])
    alike += [run] * (run not in alike)
    return spelling + "'" * alike.index(run)


@lru_cache(10_000)
def _line_width(line: str, face: str) -> float:
    return float(font(face).stringWidth(legible(line), 1))


def text_width(text: str, size: float, face: str = REGULAR) -> float:
    return size * max(_line_width(line, face) for line in text.split("\n"))


def text_height(text: str, size: float) -> float:
    return (text.count("\n") + 1) * size * LEADING * bool(text)


def _pieces(text: str) -> list[str]:
    return _PIECE.findall(re.sub(r"[^\S\xa0]+", " ", text).strip())


def least_width(text: str, size: float, face: str = REGULAR) -> float:
    """That of its longest word."""
    return max((text_width(piece.rstrip(), size, face) for piece in _pieces(text)), default=0)


def wrap(text: str, width: float, size: float, face: str = REGULAR) -> str:
    """Break lines after a space or punctuation. Only a word wider than a line is cut in two."""
    lines = [""]
    for piece in _pieces(text):
        for part in piece if text_width(piece.rstrip(), size, face) > width else [piece]:
            if lines[-1] and text_width((lines[-1] + part).rstrip(), size, face) > width:
                lines.append("")
            lines[-1] += part
    return "\n".join(line.strip() for line in lines)


def fit_text(text: str, width: float, height: float, size: float) -> tuple[str, float]:
    """The wrapped text, and the largest font size up to `size` at which it fits the box."""
    size = max(size / 2, min(size, 0.999 * width / max(least_width(text, 1), 1)))
    while text_height(wrapped := wrap(text, width, size), size) > height and size > 2:
        size *= 0.9
    return wrapped, size
