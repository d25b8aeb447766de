"""Many features at once: a row for each, and the samples by class."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps

from biosift.core.charts import HeatMap
from biosift.render import canvas
from biosift.render.canvas import PAGE_WIDTH, SMALL_SIZE
from biosift.render.lettering import fit_text, text_width
from biosift.render.picture import Picture

_ROW, _NAME_WIDTH, _LIMIT = 8.5, 170, 2.5
_MOST_COLUMNS = 600


def draw_heat_map(heat: HeatMap) -> Picture:
    names = [fit_text(name, _NAME_WIDTH, _ROW + 2, SMALL_SIZE - 0.5) for name in heat.features]
    left, bottom = 8 + max(text_width(*name) for name in names), 30
    room, top = PAGE_WIDTH - left - 6, bottom + _ROW * len(names)
    shades = colormaps["RdBu_r"].with_extremes(bad="0.75")
    with canvas.drawing(PAGE_WIDTH, top + 44) as sheet:

        def show(values: np.typing.ArrayLike, extent: tuple[float, float, float, float]) -> None:
            sheet.axes.imshow(
                values, shades, vmin=-_LIMIT, vmax=_LIMIT, aspect="auto", interpolation="nearest",
                extent=extent,
            )  # fmt: skip

        show(
            heat.values[:, :: -(-heat.values.shape[1] // _MOST_COLUMNS)],
            (left, left + room, bottom, top),
        )
        for row, name in enumerate(names):
            sheet.write(left - 3, top - (row + 0.5) * _ROW, *name, ha="right", va="center_baseline")
        edges = left + room * np.cumsum([0, *heat.sizes]) / sum(heat.sizes)
        _label_groups(sheet, heat.groups, edges.tolist(), (bottom, top))
        show(np.linspace(-_LIMIT, _LIMIT, 50)[None], (left, left + 100, 15, 22))
        for value in (-2, 0, 2):
            sheet.write(left + 50 + 50 * value / _LIMIT, 6, str(value), SMALL_SIZE, ha="center")
        sheet.write(left + 106, 16, "Standard deviations from the feature's mean", SMALL_SIZE)
        sheet.title(heat.title)
        return sheet.picture()


def _label_groups(
    sheet: canvas.Sheet, groups: Sequence[str], edges: list[float], span: tuple[float, float]
) -> None:
    for index, group in enumerate(groups):
        start, end, y = edges[index], edges[index + 1], span[1] + 3
        sheet.axes.plot([start, end], [y, y], color=canvas.colour(index), linewidth=4)
        sheet.write(
            (start + end) / 2, y + 4, *fit_text(group, end - start, 18, 8), ha="center", va="bottom"
        )
        if index:
            sheet.axes.plot([start, start], span, color="black", linewidth=0.8)
