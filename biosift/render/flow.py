"""How many samples and features came in, and what became of them."""

from collections.abc import Mapping, Sequence

from matplotlib.patches import Rectangle

from biosift.core.charts import Stage
from biosift.render import canvas
from biosift.render.canvas import PAGE_WIDTH, SMALL_SIZE
from biosift.render.lettering import text_height, wrap
from biosift.render.picture import Picture, stacked

_WIDTH, _BOX, _ASIDE, _PAD = PAGE_WIDTH / 2, 170, 165, 4


def draw_flow(columns: Mapping[str, Sequence[Stage]]) -> Picture:
    return stacked([[_column(title, stages) for title, stages in columns.items()]])


def _column(title: str, stages: Sequence[Stage]) -> Picture:
    """What a stage lost stands beside the arrow that leads to it."""
    boxes, depth = [], 19.0
    for index, stage in enumerate(stages):
        start = depth
        for lines, is_loss in ((stage.losses, True), ([stage.text, *stage.parts], False)):
            width = _ASIDE if is_loss else _BOX
            depth += 7 * bool(index) * (bool(lines) or not is_loss) + 7 * bool(index and not lines)
            if lines:
                text = "\n".join(wrap(line, width - 2 * _PAD, SMALL_SIZE) for line in lines)
                height = text_height(text, SMALL_SIZE) + 2 * _PAD
                boxes.append((text, is_loss, start, depth, height))
                depth += height
    with canvas.drawing(_WIDTH, depth + 4) as sheet:
        sheet.write(10, sheet.height - 4, title, canvas.TITLE_SIZE, va="top", weight="bold")
        for text, is_loss, start, depth, height in boxes:
            left, width, tint = (65, _ASIDE, "#f3f3f3") if is_loss else (10, _BOX, "#eaf2f8")
            top = sheet.height - depth
            box = Rectangle((left, top - height), width, height, fc=tint, ec="0.4", lw=0.5)
            sheet.axes.add_patch(box)
            sheet.write(left + _PAD, top - height / 2, text, SMALL_SIZE, va="center")
            if is_loss or start < depth:
                x, y = (
                    ([40, left - 2], [top - height / 2] * 2)
                    if is_loss
                    else ([40, 40], [sheet.height - start, top + 2])
                )
                sheet.axes.plot(
                    x, y, color="0.3", lw=0.6, marker=">" if is_loss else "v", ms=3, markevery=[1]
                )
        return sheet.picture()
