"""biosigner's tiers: the best features by classifier."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.colors import to_rgba_array
from PIL.Image import Image

from biosift.render import canvas

_SHADES = dict(
    zip("SABCDE", ("#08306b", "#2171b5", "#6baed6", "#bdd7e7", "#e3eef7", "#f7f7f7"), strict=True)
)
_CELL_WIDTH, _NAME_WIDTH = 74, 260
_LEGEND = "S: significant in every round. A to E: dropped ever earlier."


def draw_tiers(features: Sequence[str], tiers: Mapping[str, Sequence[str]], note: str) -> Image:
    """`tiers` holds each classifier's letter for each feature."""
    with canvas.drawing():
        names = [canvas.wrap(feature, _NAME_WIDTH) for feature in features]
        heights = np.array([17 + 11 * name.count("\n") for name in names])
        edges = np.append(0, np.cumsum(heights))
        left = 14 + max(map(canvas.text_width, names))
        grid = _CELL_WIDTH * len(tiers)
        width = max(left + grid + 10, 240)
        footer = canvas.wrap(f"{_LEGEND} {note}", width - 16, 7.5)
        bottom = 20 + 9 * footer.count("\n")
        figure = canvas.new_figure(width, bottom + edges[-1] + 24)
        axes = canvas.add_axes(figure, left, bottom, grid, edges[-1])
        axes.set_axis_off()
        letters = np.array(list(tiers.values())).T
        shades = to_rgba_array([_SHADES[letter] for letter in letters.ravel()])
        axes.pcolormesh(
            np.arange(len(tiers) + 1), edges, shades.reshape(*letters.shape, 4),
            edgecolors="white", linewidth=1.5,
        )  # fmt: skip
        axes.invert_yaxis()
        for column, classifier in enumerate(tiers):
            axes.text(column + 0.5, -5, classifier, ha="center", va="baseline")
        for name, row, y in zip(names, letters, edges[:-1] + heights / 2, strict=True):
            axes.text(-0.06, y, name, ha="right", va="center")
            for column, letter in enumerate(row):
                ink = "white" if letter in "SA" else "0.15"
                axes.text(column + 0.5, y, letter, ha="center", va="center_baseline", color=ink)
        canvas.write(figure, 8, 5, footer, size=7.5, color="0.35", va="bottom")
        return canvas.picture(figure)
