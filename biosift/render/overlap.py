"""Which methods chose the same features: a Venn diagram up to three, an UpSet plot beyond."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from matplotlib.patches import Circle

from biosift.render import canvas
from biosift.render.canvas import PAGE_WIDTH, SMALL_SIZE
from biosift.render.lettering import fit_text, text_width
from biosift.render.picture import Picture

Pattern = tuple[bool, ...]

_MOST_BARS, _STEP = 25, 15
_CENTRES = {
    1: [(0, 0)],
    2: [(-0.55, 0), (0.55, 0)],
    3: [(-0.55, 0.32), (0.55, 0.32), (0, -0.63)],
}
_DISTANCE_BY_MEMBERS = {1: 1.65, 2: 2.1, 3: 0}  # From the middle, in units of the centres' mean.


def draw_overlap(methods: Sequence[str], counts: list[tuple[Pattern, int]]) -> Picture:
    return (_venn if len(methods) in _CENTRES else _upset)(methods, counts)


def _total(counts: list[tuple[Pattern, int]], method: int) -> int:
    return sum(count for pattern, count in counts if pattern[method])


def _venn(methods: Sequence[str], counts: list[tuple[Pattern, int]]) -> Picture:
    centres = np.array(_CENTRES[len(methods)])
    with canvas.drawing(PAGE_WIDTH / 2, PAGE_WIDTH / 2 * 4.2 / 4.8) as sheet:
        axes = sheet.axes
        axes.set(xlim=(-2.4, 2.4), ylim=(-2.2, 2))
        for index, (method, (x, y)) in enumerate(zip(methods, centres, strict=True)):
            colour = canvas.colour(index)
            axes.add_patch(Circle((x, y), 1, facecolor=(colour, 0.2), edgecolor=colour))
            name, size = fit_text(f"{method} ({_total(counts, index):,})", 100, 26, 8)
            place = {"y": y - 1.08, "va": "top"} if y < 0 else {"y": y + 1.08, "va": "bottom"}
            axes.text(1.9 * x, s=name, size=size, ha="center", **place)
        for pattern in product((False, True), repeat=len(methods)):
            if any(pattern):
                x, y = centres[list(pattern)].mean(axis=0) * _DISTANCE_BY_MEMBERS[sum(pattern)]
                axes.text(
                    x, y, f"{dict(counts).get(pattern, 0):,}", size=10, ha="center", va="center"
                )
        return sheet.picture()


def _upset(methods: Sequence[str], counts: list[tuple[Pattern, int]]) -> Picture:
    # What most methods agree on matters most, and is often the smallest bar.
    shown = sorted(counts, key=lambda item: (-sum(item[0]), -item[1]))[:_MOST_BARS]
    names = [f"{method} ({_total(counts, index):,})" for index, method in enumerate(methods)]
    left = 16 + max(text_width(name, SMALL_SIZE) for name in names)
    rows = 11 * np.arange(len(methods), 0, -1)
    floor, most = rows[0] + 9, max((count for _, count in shown), default=1)
    with canvas.drawing(max(PAGE_WIDTH / 2, left + _STEP * len(shown)), floor + 125) as sheet:
        for x, (pattern, count) in zip(left + _STEP * np.arange(len(shown)), shown, strict=True):
            top, members = floor + 0.5 + 85 * count / most, rows[list(pattern)]
            sheet.axes.plot([x, x], [floor, top], color=canvas.colour(0), linewidth=_STEP - 4)
            sheet.write(x, top + 2, f"{count:,}", SMALL_SIZE - 1, ha="center")
            sheet.axes.plot([x] * len(rows), rows, "o", color="0.88", markersize=4.5)
            sheet.axes.plot([x] * len(members), members, "o-", color="0.15", markersize=4.5, lw=1)
        for name, y in zip(names, rows.tolist(), strict=True):
            sheet.write(left - 9, y, name, SMALL_SIZE, ha="right", va="center")
        more = f"\n({len(shown)} of {len(counts)} combinations)" * (len(shown) < len(counts))
        sheet.title(f"Features chosen by exactly these methods{more}")
        return sheet.picture()
