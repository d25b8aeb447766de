"""A figure is drawn once, as vector strokes. The report, its PDF and its PNG all show those."""

import io
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import png
import pypdfium2
from isal import isal_zlib
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.path import Path
from PIL import Image
from reportlab import rl_config
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from biosift.core.parallel import in_threads
from biosift.render.lettering import BOLD, REGULAR, embedding, font, legible, text_width

DPI = 300
_OPERATORS: dict[Any, str] = {
    Path.MOVETO: "%.2f %.2f m",
    Path.LINETO: "%.2f %.2f l",
    Path.CURVE4: "%.2f %.2f %.2f %.2f %.2f %.2f c",
    Path.CLOSEPOLY: "%.0s%.0sh",
}
_pdfium = threading.Lock()  # It is not safe in threads.

rl_config.useA85 = 0  # Encoding streams as text is slow, and no reader needs it.


@dataclass(frozen=True)
class Picture:
    """Sizes are in points."""

    width: float
    height: float
    strokes: Sequence[Callable[[Canvas], None]]

    @classmethod
    def of(cls, figure: Figure) -> "Picture":
        recorder = _Recorder()
        figure.draw(recorder)
        width, height = figure.bbox.size
        return cls(width, height, recorder.strokes)

    def paint(self, page: Canvas, x: float = 0, y: float = 0) -> None:
        for stroke in self.strokes:
            page.saveState()
            page.translate(x, y)
            stroke(page)
            page.restoreState()


def stacked(rows: Sequence[Sequence[Picture]]) -> Picture:
    """One picture of several, from the top left."""
    height = top = sum(max(own.height for own in row) for row in rows)
    strokes: list[Callable[[Canvas], None]] = []
    for row in rows:
        lefts = np.cumsum([0, *(own.width for own in row)])
        strokes += [
            partial(own.paint, x=x, y=top - own.height) for own, x in zip(row, lefts, strict=False)
        ]
        top -= max(own.height for own in row)
    return Picture(max(sum(own.width for own in row) for row in rows), height, strokes)


def picture_files(pictures: Mapping[str, Picture]) -> dict[str, bytes]:
    """A PDF and a PNG of each, by its path without the suffix."""
    vectors = {name: _pdf(picture) for name, picture in pictures.items()}
    rasters = zip(vectors, in_threads(_png, vectors.values()), strict=True)
    return {f"{name}.pdf": own for name, own in vectors.items()} | {
        f"{name}.png": own for name, own in rasters
    }


def _pdf(picture: Picture) -> bytes:
    # Or each file would name Helvetica, which it does not embed.
    first_font: Any = font(REGULAR).fontName
    page = Canvas(
        buffer := io.BytesIO(),
        (picture.width, picture.height),
        invariant=True,
        initialFontName=first_font,
    )
    picture.paint(page)
    with embedding:
        page.save()
    return buffer.getvalue()


def _png(vector: bytes) -> bytes:
    raster, per_metre = io.BytesIO(), round(DPI / 0.0254)
    with _pdfium, pypdfium2.PdfDocument(vector) as document:
        bitmap = document[0].render(DPI / 72, rev_byteorder=True)
        pixels = bitmap.to_numpy()  # Python owns the buffer, so it outlives the bitmap.
        bitmap.close()
    png.Writer(
        *pixels.shape[1::-1], greyscale=False,
        x_pixels_per_unit=per_metre, y_pixels_per_unit=per_metre, unit_is_meter=True,
    ).write_preamble(raster)  # fmt: skip
    # Each row starts with its filter, 0. Pillow's filters would double Galaxy's time to read it.
    rows = np.pad(pixels.reshape(len(pixels), -1), ((0, 0), (1, 0)))
    png.write_chunk(raster, b"IDAT", isal_zlib.compress(rows.data, 1))
    png.write_chunk(raster, b"IEND")
    return raster.getvalue()


class _Recorder(RendererBase):
    """matplotlib's renderer for reportlab's pages, so that figures share the report's font."""

    def __init__(self) -> None:
        super().__init__()
        self.strokes: list[Callable[[Canvas], None]] = []

    def flipy(self) -> bool:
        return False

    def option_image_nocomposite(self) -> bool:
        return True

    def get_image_magnification(self) -> float:
        return DPI / 72

    def get_text_width_height_descent(
        self, s: str, prop: Any, ismath: Any
    ) -> tuple[float, float, float]:
        size = prop.get_size_in_points()
        return text_width(s, size, _face(prop)), 0.97 * size, 0.21 * size

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        if outline := _outline(path, transform, simplify=rgbFace is None):
            self._add(gc, rgbFace, lambda paint: f"{outline} {paint}")

    def draw_markers(
        self,
        gc: Any,
        marker_path: Any,
        marker_trans: Any,
        path: Any,
        trans: Any,
        rgbFace: Any = None,
    ) -> None:
        outline, points = _outline(marker_path, marker_trans), trans.transform(path.vertices)
        places = points[np.isfinite(points).all(axis=1)].tolist()
        self._add(
            gc,
            rgbFace,
            lambda paint: "\n".join(
                f"q 1 0 0 1 {x:.1f} {y:.1f} cm {outline} {paint} Q" for x, y in places
            ),
        )

    def _add(self, gc: Any, face: Any, shapes: Callable[[str], str]) -> None:
        ink, width, (_, dashes) = gc.get_rgb(), gc.get_linewidth(), gc.get_dashes()
        is_filled, is_edged = face is not None and face[-1] > 0, bool(width and ink[3])
        code, box = shapes("nSfB"[2 * is_filled + is_edged]), gc.get_clip_rectangle()
        clip = "" if box is None else "{:.2f} {:.2f} {:.2f} {:.2f} re W n".format(*box.bounds)

        def stroke(page: Canvas) -> None:
            if is_filled:
                page.setFillColorRGB(*face)
            if is_edged:
                page.setStrokeColorRGB(*ink)
                page.setDash(list(dashes or ()))
            page.addLiteral(f"{clip} {width:.2f} w 1 j {code}")

        self.strokes.append(stroke)

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        ink, face, size = gc.get_rgb()[:3], _face(prop), prop.get_size_in_points()

        def stroke(page: Canvas) -> None:
            page.setFillColorRGB(*ink)
            page.translate(x, y)
            if angle:
                page.rotate(angle)
            page.setFont(face, size)
            page.drawString(0, 0, legible(s))

        self.strokes.append(stroke)

    def draw_image(self, gc: Any, x: float, y: float, im: Any, transform: Any = None) -> None:
        image = Image.fromarray(im[::-1]).convert("RGB")
        width, height = np.divide(image.size, self.get_image_magnification())

        def stroke(page: Canvas) -> None:
            page.drawImage(ImageReader(image), x, y, width, height)

        self.strokes.append(stroke)


def _face(properties: Any) -> str:
    return BOLD if properties.get_weight() == "bold" else REGULAR


def _outline(path: Path, transform: Any, *, simplify: bool = False) -> str:
    segments = path.iter_segments(transform, simplify=simplify and path.should_simplify)
    return " ".join(_OPERATORS[code] % tuple(points.tolist()) for points, code in segments)
