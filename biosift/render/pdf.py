"""report.pdf from a list of plain blocks."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any
from xml.sax.saxutils import escape

from PIL.Image import Image
from reportlab import platypus, rl_config
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont

from biosift import __version__
from biosift.render.canvas import DPI, FONTS

_MARGIN = 50
_WIDTH = A4[0] - 2 * _MARGIN - 12
_TALLEST = 600
_LONGEST_CELL = 400
_REGULAR, _BOLD = "DejaVuSans", "DejaVuSans-Bold"
_STYLES = {
    "title": ParagraphStyle("title", fontName=_BOLD, fontSize=16, leading=20, spaceAfter=10),
    "heading": ParagraphStyle(
        "heading", fontName=_BOLD, fontSize=12, leading=15, spaceBefore=13, spaceAfter=5,
        keepWithNext=1,
    ),
    "lead": ParagraphStyle(
        "lead", fontName=_REGULAR, fontSize=11.5, leading=16, spaceBefore=8, spaceAfter=14,
        backColor=HexColor("#eaf2f8"), borderPadding=7,
    ),
    "caution": ParagraphStyle(
        "caution", fontName=_REGULAR, fontSize=9.5, leading=13, spaceBefore=9, spaceAfter=11,
        backColor=HexColor("#fdf0dc"), borderPadding=5,
    ),
    "body": ParagraphStyle("body", fontName=_REGULAR, fontSize=9.5, leading=13, spaceAfter=5),
    "caption": ParagraphStyle(
        "caption", fontName=_REGULAR, fontSize=8, leading=10.5, spaceBefore=3, spaceAfter=10,
        textColor=HexColor("#444444"),
    ),
    "cell": ParagraphStyle("cell", fontName=_REGULAR, fontSize=8, leading=10),
    "header": ParagraphStyle("header", fontName=_BOLD, fontSize=8, leading=10),
}  # fmt: skip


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
class Pictures:
    """Images in rows of `columns`, kept with their caption."""

    images: Sequence[Image]
    caption: str = ""
    columns: int = 1


class NewPage:
    pass


Block = Paragraph | Table | Pictures | NewPage


def heading(text: str) -> Paragraph:
    return Paragraph(text, "heading")


def pdf(title: str, blocks: Sequence[Block]) -> bytes:
    _register_fonts()
    buffer = io.BytesIO()
    margins: dict[str, Any] = {
        f"{side}Margin": _MARGIN for side in ("left", "right", "top", "bottom")
    }
    document = platypus.SimpleDocTemplate(
        buffer, pagesize=A4, title=title, author="biosift", invariant=True, **margins
    )
    flowables = [
        item for block in (Paragraph(title, "title"), *blocks) for item in _flowables(block)
    ]
    document.build(flowables, onFirstPage=_footer, onLaterPages=_footer)
    return buffer.getvalue()


@cache
def _register_fonts() -> None:
    rl_config.useA85 = 0  # Encoding images as text is slow, and no reader needs it.
    for name in (_REGULAR, _BOLD):
        registerFont(TTFont(name, FONTS / f"{name}.ttf"))


def _footer(page: Any, document: Any) -> None:
    page.setFont(_REGULAR, 7.5)
    page.drawCentredString(A4[0] / 2, 28, f"biosift {__version__}  |  page {document.page}")


def _paragraph(text: str, style: str) -> platypus.Paragraph:
    return platypus.Paragraph(escape(text), _STYLES[style])


def _flowables(block: Block) -> Iterator[platypus.Flowable]:
    if isinstance(block, Paragraph):
        yield _paragraph(block.text, block.style)
    elif isinstance(block, Table):
        yield _table(block)
    elif isinstance(block, Pictures):
        cells: list[Any] = [_image(image, _WIDTH / block.columns) for image in block.images]
        cells += [""] * (-len(cells) % block.columns)
        rows = [cells[at : at + block.columns] for at in range(0, len(cells), block.columns)]
        if block.caption:
            rows.append([_paragraph(block.caption, "caption"), *[""] * (block.columns - 1)])
        style: list[Any] = [(f"{side}PADDING", (0, 0), (-1, -1), 0) for side in ("LEFT", "RIGHT")]
        if block.caption:
            style += [("SPAN", (0, -1), (-1, -1)), ("NOSPLIT", (0, -2), (-1, -1))]
        yield platypus.Table(rows, _WIDTH / block.columns, style=style, spaceAfter=8)
    else:
        yield platypus.PageBreak()


def _image(image: Image, room: float) -> platypus.Image:
    """As a JPEG, which goes into the file as it is; anything else would be compressed again."""
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=90, subsampling=0)
    buffer.seek(0)
    scale = min(0.9 * 72 / DPI, room / image.width, _TALLEST / image.height)
    return platypus.Image(buffer, image.width * scale, image.height * scale)


def _table(table: Table) -> platypus.Table:
    """A column is as wide as its text; the widest ones share what is left, and wrap."""
    rows = [
        [c if len(c) < _LONGEST_CELL else c[:_LONGEST_CELL] + "..." for c in r] for r in table.rows
    ]
    wanted = [
        9 + max(
            *(stringWidth(word, _BOLD, 8) for word in [*name.split(), ""]),
            *(stringWidth(row[at], _REGULAR, 8) for row in rows),
        )
        for at, name in enumerate(table.header)
    ]  # fmt: skip
    cap = _WIDTH
    while sum(min(width, cap) for width in wanted) > _WIDTH:
        cap -= 2
    widths = [min(width, cap) for width in wanted]
    spare = min(30, (_WIDTH - sum(widths)) / len(widths))
    cells: list[list[Any]] = [
        [_paragraph(name, "header") for name in table.header],
        *(
            [_paragraph(c, "cell") if wanted[at] > cap else c for at, c in enumerate(r)]
            for r in rows
        ),
    ]
    style: list[Any] = [
        ("FONT", (0, 0), (-1, -1), _REGULAR, 8, 10),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("LINEBELOW", (0, 0), (-1, 0), 0.7, HexColor("#333333")),
        ("ROWBACKGROUNDS", (0, 1), (-1, -1), [None, HexColor("#f3f3f3")]),
        *((f"{side}PADDING", (0, 0), (-1, -1), 4) for side in ("LEFT", "RIGHT")),
        *((f"{side}PADDING", (0, 0), (-1, -1), 2) for side in ("TOP", "BOTTOM")),
    ]
    return platypus.Table(
        cells, [w + spare for w in widths], style=style, repeatRows=1, hAlign="LEFT", spaceAfter=7
    )
