"""report.pdf from a list of plain blocks."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any
from xml.sax.saxutils import escape

from reportlab import platypus
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle

from biosift import __version__
from biosift.render.canvas import PAGE_WIDTH
from biosift.render.lettering import (
    BOLD,
    REGULAR,
    embedding,
    font,
    least_width,
    legible,
    text_width,
    wrap,
)
from biosift.render.picture import Picture

_MARGIN, _FRAME_PADDING = 40, 6
_PAGE_HEIGHT = A4[1] - 2 * (_MARGIN + _FRAME_PADDING)
_TALLEST = 620
_LONGEST_CELL, _CELL_SIZE, _PADDING = 400, 7.5, 3.5
_LOOKS: dict[str, tuple[float, dict[str, Any]]] = {
    "title": (15, {"fontName": BOLD, "spaceAfter": 3}),
    "heading": (11, {"fontName": BOLD, "spaceBefore": 10, "spaceAfter": 4, "keepWithNext": 1}),
    "lead": (10, {"spaceBefore": 8, "spaceAfter": 11, "backColor": "#eaf2f8", "borderPadding": 5}),
    "caution": (
        8.5,
        {"spaceBefore": 6, "spaceAfter": 9, "backColor": "#fdf0dc", "borderPadding": 4},
    ),
    "body": (8.5, {"spaceAfter": 4}),
    "caption": (7, {"spaceBefore": 1, "spaceAfter": 6, "textColor": "#444444"}),
}
_BASE = ParagraphStyle("base", fontName=REGULAR)
_STYLES = {
    name: ParagraphStyle(name, _BASE, fontSize=size, leading=1.33 * size, **look)
    for name, (size, look) in _LOOKS.items()
}


@dataclass(frozen=True)
class Paragraph:
    """`style` is title, heading, lead, caution, body or caption. It is never read as markup."""

    text: str
    style: str = "body"


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Figure:
    """Rows of pictures with one caption. Narrow figures that follow each other share a line."""

    pictures: Sequence[Picture]
    caption: str


@dataclass(frozen=True)
class Beside:
    left: Sequence["Block"]
    right: Sequence["Block"]


Block = Paragraph | Table | Figure | Beside


def heading(text: str) -> Paragraph:
    return Paragraph(text, "heading")


def pdf(title: str, first_page: Sequence[Block], further: Sequence[Block]) -> bytes:
    """The first page stands alone, so it is shrunk if it would not fit."""
    font(BOLD)
    side, buffer, numbers = (A4[0] - PAGE_WIDTH) / 2 - _FRAME_PADDING, io.BytesIO(), count(1)
    document = platypus.SimpleDocTemplate(
        buffer, pagesize=A4, title=title, author="biosift", invariant=True, leftMargin=side,
        rightMargin=side, topMargin=_MARGIN, bottomMargin=_MARGIN,
        initialFontName=font(REGULAR).fontName,
    )  # fmt: skip
    first = list(_flowables([Paragraph(title, "title"), *first_page], PAGE_WIDTH, numbers))
    story = [platypus.KeepInFrame(PAGE_WIDTH, _PAGE_HEIGHT, first, mode="shrink")]
    with embedding:
        document.build(
            [*story, *_flowables(further, PAGE_WIDTH, numbers)],
            onFirstPage=_footer,
            onLaterPages=_footer,
        )
    return buffer.getvalue()


def _footer(page: Any, document: Any) -> None:
    page.setFont(REGULAR, 7)
    page.drawCentredString(A4[0] / 2, 26, f"biosift {__version__}  |  page {document.page}")


def _paragraph(text: str, style: str) -> platypus.Paragraph:
    return platypus.Paragraph(escape(legible(text)), _STYLES[style])


def _paired(blocks: Sequence[Block], width: float) -> Iterator[Block]:
    def is_narrow(block: Block) -> bool:
        return isinstance(block, Figure) and all(own.width < 0.6 * width for own in block.pictures)

    waiting = list(blocks)
    while waiting:
        block = waiting.pop(0)
        if is_narrow(block):
            block = Beside([block], [waiting.pop(0)] if waiting and is_narrow(waiting[0]) else [])
        yield block


def _flowables(blocks: Sequence[Block], width: float, numbers: Iterator[int]) -> Iterator[Any]:
    for block in _paired(blocks, width) if width == PAGE_WIDTH else blocks:
        if isinstance(block, Paragraph):
            yield _paragraph(block.text, block.style)
        elif isinstance(block, Table):
            yield _table(block, width)
        elif isinstance(block, Beside):
            halves = [
                list(_flowables(own, width / 2 - 6, numbers)) for own in (block.left, block.right)
            ]
            yield _grid(
                [halves], [width / 2 + 6, width / 2 - 6], [("RIGHTPADDING", (0, 0), (0, 0), 12)]
            )
        else:
            *rows, last = (_Placed(picture, width) for picture in block.pictures)
            caption = _paragraph(f"Figure {next(numbers)}. {block.caption}", "caption")
            yield from rows
            yield _grid([[[last, caption]]], [width], [])


def _grid(cells: list[list[Any]], widths: list[float], style: list[Any]) -> platypus.Table:
    bare = [(f"{side}PADDING", (0, 0), (-1, -1), 0) for side in ("LEFT", "RIGHT", "TOP")]
    return platypus.Table(cells, widths, style=[*bare, ("VALIGN", (0, 0), (-1, -1), "TOP"), *style])


class _Placed(platypus.Flowable):
    def __init__(self, picture: Picture, room: float) -> None:
        super().__init__()
        self.picture, self.scale = picture, min(1, room / picture.width, _TALLEST / picture.height)
        self.width, self.height = picture.width * self.scale, picture.height * self.scale

    def draw(self) -> None:
        self.canv.scale(self.scale, self.scale)
        self.picture.paint(self.canv)


def _table(table: Table, room: float) -> platypus.Table:
    rows = [
        [c if len(c) < _LONGEST_CELL else c[:_LONGEST_CELL] + "..." for c in r] for r in table.rows
    ]
    size, widths = _column_widths(table.header, rows, room - 2 * _PADDING * len(table.header))
    cells = [
        [legible(wrap(cell, width, size, face)) for cell, width in zip(row, widths, strict=True)]
        for row, face in ((table.header, BOLD), *((row, REGULAR) for row in rows))
    ]
    style: list[Any] = [
        ("FONT", (0, 0), (-1, -1), REGULAR, size, 1.25 * size),
        ("FONTNAME", (0, 0), (-1, 0), BOLD),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("LINEBELOW", (0, 0), (-1, 0), 0.6, HexColor("#333333")),
        ("ROWBACKGROUNDS", (0, 1), (-1, -1), [None, HexColor("#f3f3f3")]),
        *((f"{side}PADDING", (0, 0), (-1, -1), _PADDING) for side in ("LEFT", "RIGHT")),
        *((f"{side}PADDING", (0, 0), (-1, -1), 1.5) for side in ("TOP", "BOTTOM")),
    ]
    padded = [width + 2 * _PADDING for width in widths]
    return platypus.Table(cells, padded, style=style, repeatRows=1, hAlign="LEFT", spaceAfter=5)


def _column_widths(
    header: Sequence[str], rows: Sequence[Sequence[str]], room: float
) -> tuple[float, list[float]]:
    """With the font size. Each column has room for its longest word; the widest ones wrap."""
    columns = [(name, [row[at] for row in rows]) for at, name in enumerate(header)]
    least = [
        0.01 + max([least_width(name, 1, BOLD), *(least_width(c, 1) for c in own)])
        for name, own in columns
    ]
    size = max(min(_CELL_SIZE, room / sum(least)), _CELL_SIZE * 0.6)
    least = [width * min(size, room / sum(least)) for width in least]
    wanted = [0.1 + max((text_width(cell, size) for cell in own), default=0) for _, own in columns]
    for cap in range(int(room), -1, -1):
        widths = [max(low, min(high, cap)) for low, high in zip(least, wanted, strict=True)]
        if sum(widths) <= room:
            break
    spare = min(30, (room - sum(widths)) / len(widths))
    return size, [width + spare for width in widths]
