"""Which methods chose the same features: a Venn diagram up to three, an UpSet plot beyond."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.patches import Circle
from PIL.Image import Image

from biosift.render import canvas

Pattern = tuple[bool, ...]

_MOST_BARS = 25
_CENTRES = {
    1: [(0, 0)],
    2: [(-0.55, 0), (0.55, 0)],
    3: [(-0.55, 0.32), (0.55, 0.32), (0, -0.63)],
}
_DISTANCE_BY_MEMBERS = {1: 1.65, 2: 2.1, 3: 0}  # From the middle, in units of the centres' mean.


def draw_overlap(methods: Sequence[str], counts: list[tuple[Pattern, int]]) -> Image:
    with canvas.drawing():
        return (_venn if len(methods) in _CENTRES else _upset)(methods, counts)


def _total(counts: list[tuple[Pattern, int]], method: int) -> int:
    return sum(count for pattern, count in counts if pattern[method])


def _venn(methods: Sequence[str], counts: list[tuple[Pattern, int]]) -> Image:
    figure = canvas.new_figure(340, 300)
    axes = canvas.add_axes(figure, 20, 0, 300, 300)
    axes.set(xlim=(-2.1, 2.1), ylim=(-2.2, 2))
    axes.set_axis_off()
    centres = np.array(_CENTRES[len(methods)])
    for index, (method, (x, y)) in enumerate(zip(methods, centres, strict=True)):
        colour = canvas.colour(index)
        axes.add_patch(Circle((x, y), 1, facecolor=(colour, 0.2), edgecolor=colour))
        name, size = canvas.fit_text(f"{method} ({_total(counts, index):,})", 140, 34)
        place = {"y": y - 1.08, "va": "top"} if y < 0 else {"y": y + 1.08, "va": "bottom"}
        axes.text(1.9 * x, s=name, size=size, ha="center", **place)
    for pattern in product((False, True), repeat=len(methods)):
        if any(pattern):
            x, y = centres[list(pattern)].mean(axis=0) * _DISTANCE_BY_MEMBERS[sum(pattern)]
            axes.text(x, y, f"{dict(counts).get(pattern, 0):,}", size=11, ha="center", va="center")
    return canvas.picture(figure)


def _upset(methods: Sequence[str], counts: list[tuple[Pattern, int]]) -> Image:
    # What most methods agree on matters most, and is often the smallest bar.
    shown = sorted(counts, key=lambda item: (-sum(item[0]), -item[1]))[:_MOST_BARS]
    names = [f"{method} ({_total(counts, index):,})" for index, method in enumerate(methods)]
    left, width = 16 + max(map(canvas.text_width, names)), max(160, 19 * len(shown))
    rows = 14 * len(methods)
    figure = canvas.new_figure(left + width + 12, rows + 160)
    bars = canvas.add_axes(figure, left, rows + 12, width, 115)
    dots = canvas.add_axes(figure, left, 8, width, rows)
    heights = [count for _, count in shown]
    bars.bar_label(bars.bar(range(len(shown)), heights, color=canvas.colour(0)), fontsize=7)
    bars.set_ylim(0, 1.1 * max(heights, default=1))
    for x, (pattern, _) in enumerate(shown):
        members = np.flatnonzero(pattern)
        dots.plot([x] * len(methods), range(len(methods)), "o", color="0.88", markersize=6)
        dots.plot([x] * len(members), members, "o-", color="0.15", markersize=6, linewidth=1.2)
    for y, name in enumerate(names):
        dots.text(-0.7, y, name, ha="right", va="center")
    dots.set_ylim(len(methods) - 0.5, -0.5)
    for axes in (bars, dots):
        axes.set_xlim(-0.6, width / 19 - 0.4)
        axes.set_axis_off()
    more = f" ({len(shown)} of {len(counts)} combinations)" if len(shown) < len(counts) else ""
    canvas.write(figure, 8, rows + 143, f"Features chosen by exactly these methods{more}", size=10)
    return canvas.picture(figure)
