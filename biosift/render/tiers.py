"""biosigner's tiers: the best features by classifier."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.colors import to_rgba_array

from biosift.render import canvas
from biosift.render.canvas import FAINT, PAGE_WIDTH, SMALL_SIZE
from biosift.render.lettering import fit_text, text_height, wrap
from biosift.render.picture import Picture

_SHADES = dict(
    zip("SABCDE", ("#08306b", "#2171b5", "#6baed6", "#bdd7e7", "#e3eef7", "#f7f7f7"), strict=True)
)
_WIDTH, _CELL_WIDTH = PAGE_WIDTH / 2, 38
_LEGEND = "S: significant in every round. A to E: dropped ever earlier."


def draw_tiers(features: Sequence[str], tiers: Mapping[str, Sequence[str]], note: str) -> Picture:
    """`tiers` holds each classifier's letter for each feature."""
    columns = _WIDTH - 6 - _CELL_WIDTH * np.arange(len(tiers), -1, -1)
    names = [fit_text(feature, columns[0] - 6, 30, SMALL_SIZE) for feature in features]
    footer = wrap(f"{_LEGEND} {note}", _WIDTH - 12, SMALL_SIZE)
    heights = np.array([text_height(*name) + 3 for name in names])
    top = 8 + text_height(footer, SMALL_SIZE) + heights.sum()
    rows = top - np.append(0, np.cumsum(heights))
    letters = np.array(list(tiers.values())).T
    shades = to_rgba_array([_SHADES[letter] for letter in letters.ravel()])
    with canvas.drawing(_WIDTH, top + 24) as sheet:
        sheet.axes.pcolormesh(columns, rows, shades.reshape(*letters.shape, 4), ec="white", lw=1)
        middles = columns[:-1] + _CELL_WIDTH / 2
        for classifier, x in zip(tiers, middles, strict=True):
            sheet.write(
                x,
                top + 2,
                *fit_text(classifier, _CELL_WIDTH, 20, SMALL_SIZE),
                ha="center",
                va="bottom",
            )
        for name, row, y in zip(names, letters, rows[:-1] - heights / 2, strict=True):
            sheet.write(columns[0] - 3, y, *name, ha="right", va="center")
            for x, letter in zip(middles, row, strict=True):
                ink = "white" if letter in "SA" else "0.15"
                sheet.write(x, y, letter, SMALL_SIZE, ha="center", va="center_baseline", color=ink)
        sheet.write(6, 3, footer, SMALL_SIZE, color=FAINT, va="bottom")
        return sheet.picture()
